// The frames of frame.rs, through the C library.

#define _POSIX_C_SOURCE 199309L // For clock_gettime.

#include <hitstop.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EACH(type, list, count) for (uint32_t i = 0; i < (count); i++) for (const type *it = &(list)[i]; it; it = NULL)

static void check(HitstopResult result) {
    if (result == HITSTOP_RESULT_OK) return;
    fprintf(stderr, "%s\n", hitstop_last_error());
    exit(1);
}

static inline uint32_t bits(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline uint32_t vector(HitstopVec3 it) { return bits(it.x) + bits(it.y) + bits(it.z); }

static inline uint32_t source(HitstopSource it) { return it.owner + it.activation + it.entry; }

static uint32_t character(const HitstopCharacter *c, const HitstopView *view) {
    uint32_t sum = c->id + c->kind + vector(c->position) + vector(c->velocity) + vector(c->facing) + bits(c->yaw_rad) +
                   bits(c->pitch_rad) + c->state + c->target + bits(c->damage) + bits(c->health) + bits(c->max_health) +
                   bits(c->combo_damage) + c->locked_ticks + c->dash_cooldown_ticks + c->kos + c->deaths + c->team +
                   c->colour + c->teleports + c->hitstop_ticks + c->stocks + c->round_wins + c->combo_hits +
                   c->jumps_left + c->grounded + c->invulnerable + c->armoured + c->ready + c->can_dodge +
                   (c->mood != HITSTOP_MOOD_NONE);
    const HitstopAttack *a = &c->attack;
    if (a->move_index >= 0) sum += bits(a->charge) + a->move_index + a->age + a->stage + a->connected + a->charging;
    EACH(HitstopBlendSlot, c->slots, c->slot_count) sum += it->clip + bits(it->progress) + bits(it->weight);
    EACH(int32_t, c->counters, 8) sum += *it;
    EACH(uint16_t, c->cooldowns, 16) sum += *it;
    EACH(HitstopActiveStatus, c->statuses, c->status_count) sum += it->status + it->ticks_left;
    EACH(HitstopAffine, view->bones + c->first_bone, c->bone_count)
        sum += vector(it->origin) + vector(it->x_axis) + vector(it->y_axis) + vector(it->z_axis);
    return sum;
}

static uint32_t read_all(const HitstopView *view) {
    uint32_t sum = view->tick + view->phase + view->phase_ticks + view->phase_ticks_left + view->rounds +
                   view->round_result.over + view->match_result.over;
    EACH(HitstopEvent, view->events, view->event_count) {
        sum += source(it->key.source) + it->victim + it->tick + vector(it->position) + it->certainty + it->first;
        if (it->kind == HITSTOP_EVENT_KIND_HIT) sum += it->index + bits(it->damage) + vector(it->vector);
    }
    EACH(HitstopCharacter, view->characters, view->character_count) sum += character(it, view);
    EACH(HitstopHitbox, view->hitboxes, view->hitbox_count)
        sum += source(it->source) + it->index + vector(it->solid.a) + vector(it->solid.b) + it->age;
    EACH(HitstopProjectile, view->projectiles, view->projectile_count)
        sum += source(it->source) + it->index + vector(it->position) + vector(it->velocity) + it->armed;
    EACH(uint32_t, view->pickups, view->pickup_count) sum += *it;
    EACH(uint32_t, view->hazards, view->hazard_count) sum += *it;
    EACH(HitstopLeader, view->leaders, view->leader_count) sum += it->id + it->kos + it->deaths + it->team;
    return sum;
}

static uint32_t play(HitstopSession *session, int frames, double seconds, const HitstopView **view) {
    uint32_t sum = 0;
    for (int frame = 0; frame < frames; frame++) {
        HitstopInput input = {.move_x = frame & 32 ? -1 : 1, .yaw_rad = 1, .held = HITSTOP_BUTTON_READY};
        if (frame % 16 == 0) input.pressed = HITSTOP_BUTTON_SLOT_1;
        check(hitstop_session_set_input(session, 0, &input));
        check(hitstop_session_advance(session, seconds, view));
        sum += read_all(*view);
    }
    return sum;
}

static double cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    HitstopOfflineOptions options = {.mode = argv[1], .bot_count = atoi(argv[2])};
    HitstopPlayer *bots = calloc(options.bot_count, sizeof *bots);
    for (uint32_t i = 0; i < options.bot_count; i++) bots[i].bot_level = 5;
    options.bots = bots;
    HitstopSession *session;
    check(hitstop_session_offline(&options, &session));
    free(bots);

    const HitstopView *view;
    double seconds = 1 / atof(argv[3]);
    int frames = atoi(argv[4]);
    play(session, 300, 1.0 / 60, &view);
    play(session, frames, seconds, &view);
    double start = cpu_us();
    uint32_t sum = play(session, frames, seconds, &view);
    printf("%u %u %f\n", view->character_count, sum, (cpu_us() - start) / frames);
    hitstop_session_free(session);
    return 0;
}
