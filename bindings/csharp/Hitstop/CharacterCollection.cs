using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;

namespace Hitstop
{
    /// <summary>The characters in a session's view, with events for a game's own objects to bind to.</summary>
    [SuppressMessage("Naming", "CA1711", Justification = "IEnumerable would allocate, and could outlive the view.")]
    public sealed class CharacterCollection
    {
        private readonly Session _session;
        /// <summary>Whom the handlers have been told of, in order of id.</summary>
        private readonly List<uint> _told = new(64);
        private bool _raising;

        internal CharacterCollection(Session session) => _session = session;

        /// <summary>A character has joined, or come into view. The first update raises it for all who are there.</summary>
        public event Action<Character>? Added;

        /// <summary>The character with this id has left, or gone out of view. A KO does not remove a player.</summary>
        public event Action<uint>? Removed;

        /// <summary>How many there are.</summary>
        public int Count => _session.View.Characters.Length;

        /// <summary>A copy of the character with this id, if it is in view.</summary>
        public bool TryGet(uint id, out Character character)
        {
            ReadOnlySpan<Character> all = _session.View.Characters;
            int index = all.BinarySearch(new ById(id));
            character = index >= 0 ? all[index] : default;
            return index >= 0;
        }

        /// <summary>Goes through them in order of id.</summary>
        public ReadOnlySpan<Character>.Enumerator GetEnumerator() => _session.View.Characters.GetEnumerator();

        internal void RefuseReentry()
        {
            if (_raising) throw new InvalidOperationException("a session cannot be updated from Added or Removed");
        }

        /// <summary>Each change is noted before it is raised, so if a handler throws, the next update raises the rest.</summary>
        internal void Follow()
        {
            ReadOnlySpan<Character> now = _session.View.Characters;
            _raising = true;
            try
            {
                // A handler can dispose the session, which frees the view.
                for (int i = 0; !_session.IsDisposed && (i < now.Length || i < _told.Count);)
                {
                    if (i < _told.Count && (i == now.Length || _told[i] < now[i].Id))
                    {
                        uint gone = _told[i];
                        _told.RemoveAt(i);
                        Removed?.Invoke(gone);
                        continue;
                    }
                    if (i == _told.Count || _told[i] != now[i].Id)
                    {
                        _told.Insert(i, now[i].Id);
                        Added?.Invoke(now[i]);
                    }
                    i++;
                }
            }
            finally
            {
                _raising = false;
            }
        }

        private readonly struct ById : IComparable<Character>
        {
            private readonly uint _id;

            public ById(uint id) => _id = id;

            public int CompareTo(Character other) => _id.CompareTo(other.Id);
        }
    }
}
