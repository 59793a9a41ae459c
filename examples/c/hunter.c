// Joins a server, chases the nearest opponent until a hit is confirmed, and checks that the hit was reported once.
//
//     hitstop serve --mode world &
//     cc examples/c/hunter.c -I crates/hitstop-ffi/include -L target/release -lhitstop_ffi -lm -o hunter
//     LD_LIBRARY_PATH=target/release ./hunter 127.0.0.1:7777

#define _POSIX_C_SOURCE 199309L // For nanosleep.

#include <hitstop.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void stop(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void check(HitstopResult result) {
    if (result != HITSTOP_RESULT_OK) stop(hitstop_last_error());
}

static HitstopInput chase(const HitstopView *view) {
    const HitstopCharacter *me = NULL;
    for (uint32_t i = 0; i < view->character_count; i++)
        if (view->characters[i].id == view->me) me = &view->characters[i];
    HitstopInput input = {0};
    float nearest = INFINITY;
    for (uint32_t i = 0; me && i < view->character_count; i++) {
        const HitstopCharacter *other = &view->characters[i];
        float x = other->position.x - me->position.x, z = other->position.z - me->position.z;
        if (other == me || other->state >= HITSTOP_STATE_DEAD || hypotf(x, z) >= nearest) continue;
        nearest = hypotf(x, z);
        input = (HitstopInput){.move_x = x, .move_z = z, .yaw_rad = atan2f(x, z)};
    }
    if (nearest < 1.5f) input.pressed = HITSTOP_BUTTON_SLOT_1;
    return input;
}

int main(int argc, char **argv) {
    if (argc != 2) stop("usage: hunter INVITE");
    if (hitstop_abi_version() != HITSTOP_ABI_VERSION) stop("the library does not match its header");
    HitstopSession *session;
    check(hitstop_session_join(argv[1], &(HitstopJoinOptions){.player.name = "C"}, &session));

    HitstopEvent hit = {0}; // The one being followed. It has no owner while there is none.
    int sparks = 0, confirmations = 0;
    // Plays on for 60 frames after the confirmation, in which a repeat would show.
    for (int frames_left = 60; frames_left > 0; frames_left -= confirmations > 0) {
        const HitstopView *view;
        check(hitstop_session_update(session, &view));
        if (view->status == HITSTOP_STATUS_ENDED) stop(view->status_text);
        for (uint32_t i = 0; i < view->event_count; i++) {
            const HitstopEvent *event = &view->events[i];
            if (!hit.owner && event->first && event->kind == HITSTOP_EVENT_KIND_HIT && event->owner == view->me)
                hit = *event;
            if (!hit.owner || memcmp(&event->key, &hit.key, sizeof hit.key) != 0) continue;
            sparks += event->first; // This is the time to play its effect.
            confirmations += event->certainty == HITSTOP_CERTAINTY_CONFIRMED;
            if (event->certainty == HITSTOP_CERTAINTY_CANCELLED) hit.owner = 0, sparks = 0;
        }
        HitstopInput input = chase(view);
        check(hitstop_session_set_input(session, 0, &input));
        nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }

    const HitstopRules *rules;
    check(hitstop_session_rules(session, &rules));
    printf("hit with %s for %g: %d spark, %d confirmation\n", rules->hitboxes[hit.index], hit.damage, sparks,
           confirmations);
    hitstop_session_free(session);
    return sparks == 1 && confirmations == 1 ? 0 : 1;
}
