using System;

namespace Hitstop
{
    /// <summary>A real server in this process, on threads of its own. Keep a reference to it, or it will be stopped.</summary>
    public sealed unsafe class Server : IDisposable
    {
        private readonly NativeHandle _handle;

        private Server(IntPtr server)
        {
            _handle = new NativeHandle(server, Native.hitstop_server_free);
            Native.Check(Native.hitstop_server_invite(_handle, out byte* invite));
            Native.Check(Native.hitstop_server_local_invite(_handle, out byte* local));
            (Invite, LocalInvite) = (Native.Text(invite), Native.Text(local));
        }

        /// <summary>What to give to other players. It holds the server's secret.</summary>
        public string Invite { get; }

        /// <summary>The same for a player on this machine, who should not go by way of the router.</summary>
        public string LocalInvite { get; }

        /// <summary>Starts a server, which takes joins by the time that this returns.</summary>
        public static Server Start(ServerOptions? options = null)
        {
            using var arguments = new Arguments();
            RawServerOptions raw = (options ?? new()).Lend(arguments);
            Native.Check(Native.hitstop_server_start(&raw, out IntPtr server));
            return new Server(server);
        }

        /// <summary>Tells its clients why, closes its rooms, and frees its port.</summary>
        public void Dispose() => _handle.Dispose();
    }
}
