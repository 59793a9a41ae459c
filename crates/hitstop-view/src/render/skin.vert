// Every mesh is skinned: a rigid one has one joint. Each matrix is three texels, one for each row.
uniform sampler2D matrices;
uniform int firstMatrix;
uniform mat4 toClip;
in vec3 position;
in vec4 joints;
in vec4 weights;

mat3x4 joint(float index) {
    int at = firstMatrix + int(index);
    ivec2 texel = ivec2((at & 255) * 3, at >> 8);
    return mat3x4(
        texelFetch(matrices, texel, 0),
        texelFetch(matrices, texel + ivec2(1, 0), 0),
        texelFetch(matrices, texel + ivec2(2, 0), 0));
}

mat3x4 skin() {
    return joint(joints.x) * weights.x + joint(joints.y) * weights.y + joint(joints.z) * weights.z
        + joint(joints.w) * weights.w;
}

#ifdef SHADOW
void main() {
    gl_Position = toClip * vec4(vec4(position, 1.0) * skin(), 1.0);
}
#elif defined(OUTLINE)
in vec3 welded;
void main() {
    mat3x4 matrix = skin();
    vec3 world = vec4(position, 1.0) * matrix;
    float width = clamp((toClip * vec4(world, 1.0)).w * 0.0024, 0.008, 0.05);
    gl_Position = toClip * vec4(world + normalize(vec4(welded, 0.0) * matrix) * width, 1.0);
}
#else
uniform vec3 tint;
in vec3 normal;
in vec2 uv;
in vec4 colour;
in vec3 glow;
out vec3 vWorld;
out vec3 vNormal;
out vec2 vUv;
out vec3 vColour;
out vec3 vGlow;
void main() {
    mat3x4 matrix = skin();
    vec3 dye = mix(vec3(1.0), tint, colour.a);
    vWorld = vec4(position, 1.0) * matrix;
    vNormal = vec4(normal, 0.0) * matrix;
    vUv = vec2(uv.x, 1.0 - uv.y);
    vColour = colour.rgb * dye;
    vGlow = glow * dye;
    gl_Position = toClip * vec4(vWorld, 1.0);
}
#endif
