using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hitstop
{
    /// <summary>
    /// One machine's part in a match, online or offline. On each frame call <see cref="SetInput"/> and
    /// <see cref="Update"/>, and draw the view. Use it from one thread at a time. A call that fails throws a
    /// <see cref="HitstopException"/>.
    /// </summary>
    public sealed unsafe class Session : IDisposable
    {
        private const int MostNames = 4096;
        private static readonly RawView* s_emptyView = EmptyView();
        private readonly NativeHandle _handle;
        private readonly Dictionary<uint, string> _names = new();
        private RawView* _view = s_emptyView;
        private Rules? _rules;

        internal Session(IntPtr session)
        {
            _handle = new NativeHandle(session, Native.hitstop_session_free);
            Characters = new CharacterCollection(this);
        }

        /// <summary>
        /// The last update's view, which is empty before the first. It and its spans are the library's own memory: copy
        /// what you need past the next update or <see cref="Dispose"/>.
        /// </summary>
        public View View => IsDisposed ? throw new ObjectDisposedException(nameof(Session)) : new View(_view);

        /// <summary>The characters in view. Updates raise its events.</summary>
        public CharacterCollection Characters { get; }

        /// <summary>The names, the models and the arena. The first read compiles the pack's looks, so do it while loading.</summary>
        public Rules Rules
        {
            get
            {
                if (_rules is not null) return _rules;
                Native.Check(Native.hitstop_session_rules(_handle, out RawRules* raw));
                _rules = new Rules(*raw);
                return _rules;
            }
        }

        /// <summary>How the connection is doing.</summary>
        public Stats Stats
        {
            get
            {
                Native.Check(Native.hitstop_session_stats(_handle, out Stats stats));
                return stats;
            }
        }

        internal bool IsDisposed => _handle.IsClosed;

        /// <summary>Starts a match on this machine, with the same host and prediction as an online one.</summary>
        public static Session Offline(OfflineOptions? options = null)
        {
            using var arguments = new Arguments();
            RawOfflineOptions raw = (options ?? new()).Lend(arguments);
            Native.Check(Native.hitstop_session_offline(&raw, out IntPtr session));
            return new Session(session);
        }

        /// <summary>Joins a server. This blocks until it answers; in a frame loop use <see cref="Joining"/>.</summary>
        public static Session Join(string invite, JoinOptions? options = null)
        {
            using var arguments = new Arguments();
            RawJoinOptions raw = (options ?? new()).Lend(arguments);
            Native.Check(Native.hitstop_session_join(arguments.Text(invite), &raw, out IntPtr session));
            return new Session(session);
        }

        /// <summary>Gives a local player's input. Each press is played once; the rest holds until the next call.</summary>
        public void SetInput(HitstopInput input, uint player = 0) =>
            Native.Check(Native.hitstop_session_set_input(_handle, player, &input));

        /// <summary>Brings the match up to the present, and gives the new <see cref="View"/>. It never blocks.</summary>
        public View Update()
        {
            Characters.RefuseReentry();
            return Show(Native.hitstop_session_update(_handle, out RawView* view), view);
        }

        /// <summary>An update that offline plays exactly this much time, up to 60 s. Online it is a plain update.</summary>
        public View Advance(double seconds)
        {
            Characters.RefuseReentry();
            return Show(Native.hitstop_session_advance(_handle, seconds, out RawView* view), view);
        }

        /// <summary>The name that a character's player gave, or an empty one. Online it comes a round trip late.</summary>
        public string NameOf(uint character)
        {
            if (_names.TryGetValue(character, out string? known)) return known;
            Native.Check(Native.hitstop_session_name(_handle, character, out byte* name));
            if (*name == 0) return "";
            if (_names.Count >= MostNames) _names.Clear();
            return _names[character] = Native.Text(name);
        }

        /// <summary>The id of a local player's character, which is 0 while connecting.</summary>
        public uint CharacterOf(uint player)
        {
            Native.Check(Native.hitstop_session_character(_handle, player, out uint character));
            return character;
        }

        /// <summary>Whom a character should lock while it looks along this yaw, given the one locked now; 0 for nobody.</summary>
        public uint PickTarget(uint character, float yawRad, uint current)
        {
            Native.Check(Native.hitstop_session_pick_target(_handle, character, yawRad, current, out uint target));
            return target;
        }

        /// <summary>Where the move that a character is charging would go.</summary>
        public AimPreview AimPreviewOf(uint character)
        {
            Native.Check(Native.hitstop_session_aim_preview(_handle, character, out AimPreview preview));
            return preview;
        }

        /// <summary>A copy of a file of the pack in play, which can be one from the server: a model, for instance.</summary>
        public byte[] ReadFile(string path)
        {
            using var arguments = new Arguments();
            Native.Check(Native.hitstop_session_file(_handle, arguments.Text(path), out byte* bytes, out uint count));
            byte[] copy = new ReadOnlySpan<byte>(bytes, (int)count).ToArray();
            GC.KeepAlive(_handle);
            return copy;
        }

        /// <summary>Chooses what later views hold. At first that is bones, and no hurtboxes.</summary>
        public void SetDetails(Details details) => Native.Check(Native.hitstop_session_set_details(_handle, details));

        /// <summary>Sets how fast an offline match runs, up to 16: 0 is paused, and 0.25 slow motion.</summary>
        public void SetSpeed(float speed) => Native.Check(Native.hitstop_session_set_speed(_handle, speed));

        /// <summary>Simulates a network, with a loss from 0 to 1. Online it adds to the real one.</summary>
        public void SetLink(float roundTripS, float jitterS = 0, float loss = 0) =>
            Native.Check(Native.hitstop_session_set_link(_handle, roundTripS, jitterS, loss));

        /// <summary>Fixes the input delay, at up to 15 ticks. With null, as at first, it adapts to latency.</summary>
        public void SetInputDelay(byte? ticks) => Native.Check(Native.hitstop_session_set_input_delay(_handle, (int?)ticks ?? -1));

        /// <summary>Hands the first player to a bot of this level, from 1 to 9, or with 0 takes it back.</summary>
        public void SetBot(uint level) => Native.Check(Native.hitstop_session_set_bot(_handle, level));

        /// <summary>Leaves the match.</summary>
        public void Dispose() => _handle.Dispose();

        private View Show(Result result, RawView* view)
        {
            // A panic can leave the last view's lists half changed.
            if (result == Result.Panic) _view = s_emptyView;
            Native.Check(result);
            _view = view;
            Characters.Follow();
            return new View(IsDisposed ? s_emptyView : view);
        }

        private static RawView* EmptyView()
        {
            var view = (RawView*)Marshal.AllocHGlobal(sizeof(RawView));
            *view = new RawView { PhaseTicksLeft = -1 };
            return view;
        }
    }
}
