// One of LEVEL, SCENERY, FIGURE and GLASS is defined.
uniform vec3 eye;
uniform vec3 tint;
uniform vec4 flash;
uniform float opacity;
uniform float cutoff;
uniform sampler2D image;
uniform sampler2D shadows;
uniform mat4 toShadow;
uniform float shadowTexel;
in vec3 vWorld;
in vec3 vNormal;
in vec2 vUv;
in vec3 vColour;
in vec3 vGlow;

float sunlit(vec3 normal, float bias) {
    vec3 at = (toShadow * vec4(vWorld + normal * shadowTexel * bias, 1.0)).xyz * 0.5 + 0.5;
    ivec2 size = textureSize(shadows, 0);
    vec2 texel = clamp(at.xy * vec2(size) - 0.5, vec2(0.0), vec2(size - 2));
    ivec2 corner = ivec2(texel);
    vec4 lit = step(vec4(min(at.z, 1.0) - 0.0003), vec4(
        texelFetch(shadows, corner, 0).r, texelFetch(shadows, corner + ivec2(1, 0), 0).r,
        texelFetch(shadows, corner + ivec2(0, 1), 0).r, texelFetch(shadows, corner + ivec2(1, 1), 0).r));
    vec2 past = fract(texel);
    float share = mix(mix(lit.x, lit.y, past.x), mix(lit.z, lit.w, past.x), past.y);
    vec2 fromMiddle = abs(at.xy - 0.5);
    return max(share, smoothstep(0.44, 0.5, max(fromMiddle.x, fromMiddle.y)));
}

// Two-metre tiles, so that speed and distance can be read off any floor.
float tiles(vec3 normal) {
    vec2 at = 0.5 * (abs(normal.y) > 0.5 ? vWorld.xz : vec2(abs(normal.x) > 0.5 ? vWorld.z : vWorld.x, vWorld.y));
    vec2 blur = fwidth(at) + 1e-5;
    vec2 seam = clamp((0.012 - abs(fract(at + 0.5) - 0.5)) / blur + 0.5, 0.0, 1.0);
    vec2 cell = floor(at + 0.001);
    vec2 bevel = clamp((0.012 - abs(fract(at + 0.476) - 0.5)) / blur + 0.5, 0.0, 1.0);
    float shade = 0.12 * mod(cell.x + cell.y, 2.0) + 0.16 * hash(cell) - 0.14;
    shade += mix(0.22 * max(bevel.x, bevel.y), -0.4, max(seam.x, seam.y));
    return 1.0 + shade * clamp(1.2 - 5.0 * max(blur.x, blur.y), 0.0, 1.0);
}

void main() {
    vec3 ray = vWorld - eye;
    float range = length(ray);
    ray /= range;
    vec3 normal = normalize(vNormal);
    float facing = dot(normal, towardSun);
    vec3 ambient = mix(0.1 + 0.3 * horizon, vec3(0.17, 0.18, 0.27) + 0.4 * zenith, 0.5 + 0.5 * normal.y);
    float fog = 1.0 - exp2(-max(range - 18.0, 0.0) * 0.006);
#ifdef GLASS
    float edge = 1.0 - abs(dot(normal, ray));
    pixel = vec4(encoded(tint), 1.0) * opacity * (0.22 + 0.78 * smoothstep(0.45, 0.72, edge));
#else
#ifdef FIGURE
    vec4 texel = texture(image, vUv);
    if (texel.a < cutoff) discard;
    normal = faceforward(normal, ray, normal);
    vec3 albedo = vColour * pow(texel.rgb, vec3(2.2));
    float band = smoothstep(0.02, 0.1, facing) * (0.75 + 0.25 * facing) * mix(0.25, 1.0, sunlit(normal, 3.5));
    float toEye = -dot(normal, ray);
    float rim = smoothstep(0.62, 0.78, 1.0 - toEye) * (0.55 + 0.45 * normal.y);
    vec3 colour = albedo * (ambient + 0.28 * toEye + 0.75 * sun * band) + vGlow + rim * (0.16 * horizon + 0.14 * tint);
    colour = mix(colour, flash.rgb, flash.a);
#elif defined(LEVEL)
    vec4 texel = texture(image, vUv);
    if (texel.a < cutoff) discard;
    vec3 albedo = vColour * (textureSize(image, 0).x > 1 ? pow(texel.rgb, vec3(2.2)) : vec3(tiles(normal)));
    float lit = clamp(facing * 1.2, 0.0, 1.0) * sunlit(normal, 1.6);
    vec3 colour = albedo * (ambient + 0.8 * sun * lit) + vGlow;
#else
    vec3 colour = vColour * (ambient + 0.8 * sun * max(facing, 0.0)) + vGlow;
    fog = mix(min(fog, 0.55), 1.0, (1.0 - smoothstep(-50.0, 8.0, vWorld.y)) * smoothstep(10.0, 60.0, range));
#endif
    pixel = vec4(encoded(mix(colour, air(ray), fog)), 1.0);
#ifdef LEVEL
    pixel *= opacity;
#endif
#endif
}
