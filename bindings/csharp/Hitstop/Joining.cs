using System;

namespace Hitstop
{
    /// <summary>A join that runs on a thread of its own, so that no frame waits for the server.</summary>
    public sealed unsafe class Joining : IDisposable
    {
        private readonly NativeHandle _handle;

        private Joining(IntPtr joining) => _handle = new NativeHandle(joining, Native.hitstop_joining_free);

        /// <summary>Starts to join, and returns at once. On loopback, "127.0.0.1:7777" is an invite.</summary>
        public static Joining Start(string invite, JoinOptions? options = null)
        {
            using var arguments = new Arguments();
            RawJoinOptions raw = (options ?? new()).Lend(arguments);
            Native.Check(Native.hitstop_joining_start(arguments.Text(invite), &raw, out IntPtr joining));
            return new Joining(joining);
        }

        /// <summary>Gives the session, or throws the join's error, once. Until then it gives null.</summary>
        public Session? Poll()
        {
            Native.Check(Native.hitstop_joining_poll(_handle, out IntPtr session));
            return session == IntPtr.Zero ? null : new Session(session);
        }

        /// <summary>Gives it up, if it has not finished. A session that it gave goes on.</summary>
        public void Dispose() => _handle.Dispose();
    }
}
