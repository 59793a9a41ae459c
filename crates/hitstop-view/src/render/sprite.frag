in vec2 vAt;
flat in vec4 vColour;
flat in int vFigure;
out vec4 pixel;

void main() {
    float radius = length(vAt);
    float blur = 1.5 * length(fwidth(vAt)) * 0.5 + 0.004;
    vec2 fold = abs(vAt);
    float inside = smoothstep(1.0, 1.0 - blur, radius);
    vec3 shade = vec3(1.0);
    float cover;
    if (vFigure == 0) {
        cover = max(1.0 - radius, 0.0);
        cover *= cover;
    } else if (vFigure == 1) {
        cover = smoothstep(1.0, 0.8, radius);
        shade = vec3(1.0 - 0.16 * smoothstep(0.85, 0.95, length(vAt - vec2(0.2, 0.3))));
    } else if (vFigure == 2) {
        cover = inside * (0.75 * smoothstep(0.9 - blur, 0.9, radius) + 0.25 * smoothstep(0.55, 0.9, radius));
    } else if (vFigure == 3) {
        cover = smoothstep(1.0, 0.94 - blur, sqrt(fold.x) + sqrt(fold.y));
    } else if (vFigure == 4) {
        cover = smoothstep(1.0, 0.7, fold.x + fold.y);
    } else if (vFigure == 5) {
        cover = smoothstep(1.0, 0.5, fold.x);
    } else if (vFigure == 7) {
        // A drop with a bent tip, hottest at its base.
        float rise = 0.5 + 0.5 * vAt.y;
        vec2 bent = vec2((vAt.x - 0.22 * rise * sin(5.0 * vAt.y)) / (1.15 - 0.85 * rise * rise), vAt.y);
        cover = (1.0 - smoothstep(0.8, 1.0, length(bent))) * (1.0 - smoothstep(0.9, 1.0, fold.x));
        float core = 1.0 - smoothstep(0.35, 0.75, length(bent + vec2(0.0, 0.3)));
        shade = mix(vec3(1.0, 0.62, 0.35), vec3(1.1, 1.25, 1.9), core);
    } else {
        cover = inside;
    }
    pixel = vColour * vec4(shade, 1.0) * cover;
}
