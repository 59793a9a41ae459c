// One triangle that covers the screen, as far away as can be.
in vec2 corner;
out vec2 vClip;
void main() {
    vClip = corner * 4.0 - 1.0;
    gl_Position = vec4(vClip, 1.0, 1.0);
}
