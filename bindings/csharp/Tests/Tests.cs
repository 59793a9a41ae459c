// The binding against the real library. It is a plain program, so that it needs no package.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using Hitstop;

const double FrameS = 1.0 / 60;

Action[] tests =
{
    AFrameAllocatesNothing,
    CharactersAreAddedAndRemovedOnce,
    AHandlerCanThrowOrDisposeButNotUpdate,
    ErrorsAreExceptionsWithTheLibrarysWords,
    APackComesFromAFolderOrFromMemory,
    AServerThatNobodyHoldsIsStopped,
};
foreach (Action test in tests) test();
Console.WriteLine($"{tests.Length} tests passed");

static void AFrameAllocatesNothing()
{
    using Session session = Session.Offline(new() { Players = { new() { Name = "Zoë" } }, Bots = { Bot(), Bot(), Bot() } });
    session.SetDetails(Details.Bones | Details.Hurtboxes);
    var keys = new HashSet<EventKey>(10_000);
    int read = 0;
    void Play(int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            session.SetInput(new() { Pressed = Buttons.Slot1, Target = session.PickTarget(session.CharacterOf(0), 0, 0) });
            foreach (HitstopEvent news in session.Advance(FrameS).Events) keys.Add(news.Key);
            foreach (HitstopEvent news in session.Update().Events) keys.Add(news.Key);
            View view = session.View;
            foreach (ref readonly Character it in session.Characters)
            {
                Kind kind = session.Rules.Kinds[it.Kind];
                Check(view.BonesOf(it).Length == kind.Bones.Count && view.HurtboxesOf(it).Length == kind.Hurtboxes.Count);
                Check(session.Characters.TryGet(it.Id, out Character copy) && copy.Id == it.Id);
                Check(session.NameOf(it.Id) == (it.Id == view.Me ? "Zoë" : ""));
                read += kind.Clips[it.Slots[0].Clip].Name.Length + (int)session.Stats.RollbackTicks;
            }
        }
    }
    Play(300);
    (long before, int known) = (GC.GetAllocatedBytesForCurrentThread(), keys.Count);
    Play(600);
    Check(GC.GetAllocatedBytesForCurrentThread() == before);
    Check(read > 0 && keys.Count > known);
}

static void CharactersAreAddedAndRemovedOnce()
{
    using Server server = Server.Start(new() { Listen = "127.0.0.1:0" });
    using Joining joining = Joining.Start(server.LocalInvite, new() { Room = "den" });
    Session? joined = null;
    Until(() => (joined = joining.Poll()) is not null);
    using Session host = joined!;
    var log = new List<string>();
    host.Characters.Added += it => log.Add($"+{it.Id}");
    host.Characters.Removed += id => log.Add($"-{id}");
    Until(() => host.Update().Characters.Length == 1);
    using (Session guest = Session.Join(server.Invite, new() { Room = host.Rules.Room, Player = { Name = "guest" } }))
        Until(() => guest.Update().Me == 2 & host.Update().Characters.Length == 2 & host.NameOf(2) == "guest");
    Until(() => host.Update().Characters.Length == 1);
    Check(string.Join(" ", log) == "+1 +2 -2" && !host.Characters.TryGet(2, out _));
    server.Dispose();
    Until(() => host.Update().Status == Status.Ended);
    Check(host.View.Ending == Result.Closed && host.View.StatusText.Length > 0);
}

static void AHandlerCanThrowOrDisposeButNotUpdate()
{
    using Session session = Session.Offline(new() { Bots = { Bot(), Bot(), Bot() } });
    var added = new List<uint>();
    session.Characters.Added += it =>
    {
        added.Add(it.Id);
        if (it.Id == 1) session.Update();
        if (it.Id == 3) session.Dispose();
    };
    Check(session.View.Characters.IsEmpty);
    Throws<InvalidOperationException>(() => session.Update());
    Check(session.Update().Characters.IsEmpty && added.SequenceEqual(new uint[] { 1, 2, 3 }));
    Throws<ObjectDisposedException>(() => session.Update());
    Throws<ObjectDisposedException>(() => _ = session.View.Tick);
}

static void ErrorsAreExceptionsWithTheLibrarysWords()
{
    using Session session = Session.Offline();
    Fails(Result.BadArgument, "move_x", () => session.SetInput(new() { MoveX = float.NaN }));
    Fails(Result.BadArgument, "no button", () => session.SetInput(new() { Held = (Buttons)(1 << 20) }));
    Fails(Result.BadArgument, "no local player 1", () => session.SetInput(default, 1));
    Fails(Result.BadArgument, "seconds", () => session.Advance(-1));
    Fails(Result.BadArgument, "NUL", () => Session.Offline(new() { Mode = "duel\0" }));
    Fails(Result.BadArgument, "surrogate", () => Session.Offline(new() { Mode = "\ud800" }));
    Fails(Result.BadPack, "échecs", () => Session.Offline(new() { Mode = "échecs" }));
    Fails(Result.BadInvite, "invite", () => Joining.Start(""));
    Fails(Result.NullPointer, "invite", () => Session.Join(null!));
    Character me = session.Update().Characters[0];
    Throws<ArgumentOutOfRangeException>(() => _ = me.Slots[SlotsArray.Length]);
    Throws<ArgumentOutOfRangeException>(() => _ = me.Counters[-1]);
}

static void APackComesFromAFolderOrFromMemory()
{
    const string Folder = "examples/boss";
    var files = Directory.GetFiles(Folder, "*", SearchOption.AllDirectories)
        .ToDictionary(path => Path.GetRelativePath(Folder, path).Replace('\\', '/'), File.ReadAllBytes);
    foreach (Pack pack in new[] { Pack.Open(Folder), Pack.FromFiles(files) })
    {
        using Session session = Session.Offline(new() { Pack = pack, Mode = "boss" });
        pack.Dispose();
        Check(session.Rules.Kinds.Any(kind => kind.Name == "warden" && !kind.Playable && kind.Clips.Count > 0));
        Check(session.ReadFile(session.Rules.Level).SequenceEqual(files["levels/keep.glb"]));
        Throws<ObjectDisposedException>(() => Session.Offline(new() { Pack = pack }));
    }
}

static void AServerThatNobodyHoldsIsStopped()
{
    using Session session = Abandon();
    GC.Collect();
    GC.WaitForPendingFinalizers();
    Until(() => session.Update().Status == Status.Ended);

    static Session Abandon()
    {
        Server server = Server.Start(new() { Listen = "127.0.0.1:0" });
        Session session = Session.Join(server.LocalInvite);
        Until(() => session.Update().Status == Status.Playing);
        GC.KeepAlive(server);
        return session;
    }
}

static PlayerOptions Bot() => new() { BotLevel = 5 };

static void Check(bool holds, [CallerLineNumber] int line = 0)
{
    if (!holds) throw new InvalidOperationException($"the check on line {line} failed");
}

static void Until(Func<bool> holds, [CallerLineNumber] int line = 0)
{
    for (var clock = Stopwatch.StartNew(); !holds(); Thread.Sleep(5)) Check(clock.Elapsed.TotalSeconds < 60, line);
}

static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
{
    try
    {
        call();
    }
    catch (T thrown) when (thrown.GetType() == typeof(T))
    {
        return thrown;
    }
    throw new InvalidOperationException($"nothing was thrown on line {line}");
}

static void Fails(Result result, string words, Action call, [CallerLineNumber] int line = 0)
{
    HitstopException thrown = Throws<HitstopException>(call, line);
    Check(thrown.Result == result && thrown.Message.Contains(words, StringComparison.Ordinal), line);
}
