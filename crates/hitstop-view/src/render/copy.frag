uniform sampler2D image;
out vec4 pixel;
void main() {
    pixel = vec4(texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb, 1.0);
}
