uniform mat4 toRay;
uniform float seconds;
in vec2 vClip;

float noise(vec2 at) {
    vec2 cell = floor(at);
    vec2 past = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), past.x),
        mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), past.x), past.y);
}

void main() {
    vec3 ray = normalize((toRay * vec4(vClip, 1.0, 0.0)).xyz);
    vec3 colour = air(ray);
    // One layer of cloud overhead, and a thicker one far below.
    vec2 at = ray.xz / (abs(ray.y) + 0.09) * 1.3 + seconds * vec2(0.02, 0.008) + sign(ray.y) * 7.0;
    float depth = 0.6 * noise(at) + 0.28 * noise(at * 2.3) + 0.12 * noise(at * 5.7) + (ray.y < 0.0 ? 0.1 : -0.04);
    float cloud = 0.45 * smoothstep(0.53, 0.55, depth) + 0.3 * smoothstep(0.64, 0.66, depth);
    colour = mix(colour, 0.75 * horizon + 0.2 * sun, cloud * smoothstep(0.0, 0.16, abs(ray.y)) * 0.7);
    float sunward = dot(ray, towardSun);
    colour += sun * (smoothstep(0.9983, 0.9986, sunward) + 0.3 * pow(max(sunward, 0.0), 90.0));
    pixel = vec4(encoded(colour) + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
}
