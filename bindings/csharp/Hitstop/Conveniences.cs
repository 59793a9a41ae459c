// What the generated structs have beside their fields.

using System;

namespace Hitstop
{
    public readonly ref partial struct View
    {
        /// <summary>A character's bones, in the order of its kind's. The character must be of this view.</summary>
        public ReadOnlySpan<Affine> BonesOf(in Character character) =>
            Bones.Slice((int)character.FirstBone, (int)character.BoneCount);

        /// <summary>A character's hurtboxes, likewise.</summary>
        public ReadOnlySpan<Hurtbox> HurtboxesOf(in Character character) =>
            Hurtboxes.Slice((int)character.FirstHurtbox, (int)character.HurtboxCount);
    }

    public partial struct Source : IEquatable<Source>
    {
        /// <summary>Whether they are the same action.</summary>
        public static bool operator ==(Source a, Source b) => a.Equals(b);
        /// <summary>Whether they are not.</summary>
        public static bool operator !=(Source a, Source b) => !a.Equals(b);
        /// <inheritdoc/>
        public readonly bool Equals(Source other) => Owner == other.Owner && Activation == other.Activation && Entry == other.Entry;
        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Source other && Equals(other);
        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine(Owner, Activation, Entry);
    }

    public partial struct EventKey : IEquatable<EventKey>
    {
        /// <summary>Whether they name the same event.</summary>
        public static bool operator ==(EventKey a, EventKey b) => a.Equals(b);
        /// <summary>Whether they do not.</summary>
        public static bool operator !=(EventKey a, EventKey b) => !a.Equals(b);
        /// <inheritdoc/>
        public readonly bool Equals(EventKey other) => Source == other.Source && Victim == other.Victim && Kind == other.Kind;
        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is EventKey other && Equals(other);
        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine(Source.GetHashCode(), Victim, (int)Kind);
    }
}
