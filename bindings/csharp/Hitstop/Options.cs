using System.Collections.Generic;
using System.Linq;

namespace Hitstop
{
    /// <summary>Who plays.</summary>
    public sealed class PlayerOptions
    {
        /// <summary>The character's name in the pack; with null, the first that can be played.</summary>
        public string? Character { get; set; }
        /// <summary>What others see as its name: up to 32 characters.</summary>
        public string? Name { get; set; }
        /// <summary>The team, from 1; with 0, the smallest.</summary>
        public uint Team { get; set; }
        /// <summary>Has a bot of this level, from 1 to 9, give its input.</summary>
        public uint BotLevel { get; set; }

        internal unsafe RawPlayer Lend(Arguments to) =>
            new() { Character = to.Text(Character), Name = to.Text(Name), Team = Team, BotLevel = BotLevel };
    }

    /// <summary>How to join a server. The default is a quick match.</summary>
    public sealed class JoinOptions
    {
        /// <summary>The game's pack; with null, the embedded one. If the server plays another, that is downloaded.</summary>
        public Pack? Pack { get; set; }
        /// <summary>The room, which is made if need be. With null, the invite's, or else any that has a place.</summary>
        public string? Room { get; set; }
        /// <summary>The mode; with null, the room's, or else the server's.</summary>
        public string? Mode { get; set; }
        /// <summary>The arena, likewise.</summary>
        public string? Arena { get; set; }
        /// <summary>Where to keep a secret with which a game that is started again gets its character back.</summary>
        public string? ResumeFile { get; set; }
        /// <summary>Who plays.</summary>
        public PlayerOptions Player { get; set; } = new();
        /// <summary>Whether only to watch.</summary>
        public bool Spectate { get; set; }

        internal unsafe RawJoinOptions Lend(Arguments to) => new()
        {
            Pack = to.Share(Pack),
            Room = to.Text(Room),
            Mode = to.Text(Mode),
            Arena = to.Text(Arena),
            ResumeFile = to.Text(ResumeFile),
            Player = Player.Lend(to),
            Spectate = Spectate ? 1u : 0,
        };
    }

    /// <summary>A match on this machine. The default is one player alone in the embedded pack's default mode.</summary>
    public sealed class OfflineOptions
    {
        /// <summary>The pack; with null, the embedded one.</summary>
        public Pack? Pack { get; set; }
        /// <summary>The mode; with null, the pack's default.</summary>
        public string? Mode { get; set; }
        /// <summary>The arena; with null, the first that suits the mode.</summary>
        public string? Arena { get; set; }
        /// <summary>A folder in which to save a replay.</summary>
        public string? Record { get; set; }
        /// <summary>The local players, from 0. The view is the first one's. With none there is one, as by default.</summary>
        public IList<PlayerOptions> Players { get; } = new List<PlayerOptions>();
        /// <summary>The characters that the host plays. One without a bot level is a dummy, which stands.</summary>
        public IList<PlayerOptions> Bots { get; } = new List<PlayerOptions>();
        /// <summary>Whether only to watch the bots, with no local player.</summary>
        public bool Spectate { get; set; }
        /// <summary>The same seed, calls and inputs give the same match.</summary>
        public ulong Seed { get; set; }

        internal unsafe RawOfflineOptions Lend(Arguments to) => new()
        {
            Pack = to.Share(Pack),
            Mode = to.Text(Mode),
            Arena = to.Text(Arena),
            Record = to.Text(Record),
            Players = to.Pin(Players.Select(player => player.Lend(to)).ToArray()),
            PlayerCount = (uint)Players.Count,
            Bots = to.Pin(Bots.Select(bot => bot.Lend(to)).ToArray()),
            BotCount = (uint)Bots.Count,
            Spectate = Spectate ? 1u : 0,
            Seed = Seed,
        };
    }

    /// <summary>How to run a server. The default serves the embedded pack to this machine alone.</summary>
    public sealed class ServerOptions
    {
        /// <summary>The pack; with null, the embedded one.</summary>
        public Pack? Pack { get; set; }
        /// <summary>
        /// An IP address and a port; with null, "127.0.0.1:7777". Port 0 takes any that is free. With "0.0.0.0:7777" other
        /// machines can join, and the invite holds a secret and a certificate's fingerprint.
        /// </summary>
        public string? Listen { get; set; }
        /// <summary>The host at which players reach it, where a router changes that.</summary>
        public string? PublicHost { get; set; }
        /// <summary>The port at the public host; with 0, the one that it listens on.</summary>
        public uint PublicPort { get; set; }
        /// <summary>The mode of a room whose first player names none; with null, the pack's default.</summary>
        public string? Mode { get; set; }
        /// <summary>The arena of such a room; with null, the mode's first.</summary>
        public string? Arena { get; set; }
        /// <summary>A folder in which each room leaves a replay.</summary>
        public string? Record { get; set; }
        /// <summary>How many bots each room has. They give way to players.</summary>
        public uint Bots { get; set; }
        /// <summary>How well they play, from 1 to 9; with 0, 5.</summary>
        public uint BotLevel { get; set; }

        internal unsafe RawServerOptions Lend(Arguments to) => new()
        {
            Pack = to.Share(Pack),
            Listen = to.Text(Listen),
            PublicHost = to.Text(PublicHost),
            PublicPort = PublicPort,
            Mode = to.Text(Mode),
            Arena = to.Text(Arena),
            Record = to.Text(Record),
            Bots = Bots,
            BotLevel = BotLevel,
        };
    }
}
