uniform vec3 tint;
out vec4 pixel;
void main() {
    pixel = vec4(0.03 + 0.16 * sqrt(tint), 1.0);
}
