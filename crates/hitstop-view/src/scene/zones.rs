//! The zones that custom rules show.

use crate::colour::{light, paint};
use crate::picture::{Figure, Picture};
use glam::Vec3;
use hitstop_sim::Side;
use hitstop_sim::custom::Board;
use std::f32::consts::TAU;

const POSTS: u8 = 24;

/// Each is a disc in a fence of light, white unless `colour_of` knows its holder.
pub(crate) fn draw(picture: &mut Picture, board: &Board, colour_of: impl Fn(Side) -> Option<Vec3>) {
    for zone in board.zones() {
        let colour = zone.holder.and_then(&colour_of).unwrap_or(Vec3::ONE);
        let rim = |post: u8| {
            let (sin, cos) = (TAU * f32::from(post) / f32::from(POSTS)).sin_cos();
            zone.centre + Vec3::new(cos * zone.radius_m, 0.06, sin * zone.radius_m)
        };
        picture.sprites.flat(Figure::Disc, zone.centre, zone.radius_m, paint(colour, 0.35));
        for post in 0..POSTS {
            picture.beam(Figure::Band, rim(post), rim(post + 1), 0.09, paint(colour, 1.0));
            picture.beam(Figure::Band, rim(post), rim(post) + Vec3::Y * zone.height_m, 0.035, light(colour, 0.5));
        }
    }
}
