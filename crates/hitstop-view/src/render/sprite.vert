uniform mat4 toClip;
in vec2 corner;
in vec3 corner0;
in vec3 corner1;
in vec3 corner2;
in vec3 corner3;
in vec4 colour;
in float figure;
out vec2 vAt;
flat out vec4 vColour;
flat out int vFigure;
void main() {
    vAt = corner * 2.0 - 1.0;
    vColour = colour;
    vFigure = int(figure);
    gl_Position = toClip * vec4(mix(mix(corner0, corner1, corner.x), mix(corner3, corner2, corner.x), corner.y), 1.0);
}
