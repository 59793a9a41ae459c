// The sky's colours, which the sky and the fog share.
uniform vec3 zenith;
uniform vec3 horizon;
uniform vec3 sun;
uniform vec3 towardSun;
out vec4 pixel;

vec3 air(vec3 ray) {
    float up = 1.0 - exp2(-7.0 * max(ray.y, 0.0));
    float down = 1.0 - exp2(-4.5 * max(-ray.y, 0.0));
    vec3 colour = mix(sqrt(horizon), sqrt(zenith), max(up, 0.85 * down));
    float sunward = max(dot(ray, towardSun), 0.0);
    sunward *= sunward;
    return colour * colour + sun * (0.16 * sunward * sunward);
}

vec3 encoded(vec3 linear) {
    return pow(max(linear, 0.0), vec3(1.0 / 2.2));
}

float hash(vec2 cell) {
    vec3 p = fract(cell.xyx * 0.1031);
    p += dot(p, p.yzx + 33.33);
    return fract((p.x + p.y) * p.z);
}
