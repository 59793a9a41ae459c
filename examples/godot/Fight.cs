// For a Node3D in a Godot 4 scene with a camera that looks along -Z. Godot's axes are Hitstop's, so nothing is converted.
#nullable enable

using System.Collections.Generic;
using Godot;
using Hitstop;

public partial class Fight : Node3D
{
    [Export] public string Invite { get; set; } = "127.0.0.1:7777";

    private readonly Dictionary<uint, (Node3D Body, AnimationPlayer Animator)> _fighters = new();
    // A string is made into a StringName on each use, which allocates.
    private readonly Dictionary<string, StringName> _names = new();
    private Joining? _joining;
    private Session? _session;
    private HitstopInput _input;

    public override void _Ready() => _joining = Joining.Start(Invite);

    public override void _Process(double delta)
    {
        if (_session is null && (_session = _joining?.Poll()) is not null)
        {
            _session.Characters.Added += Add;
            _session.Characters.Removed += id => { if (_fighters.Remove(id, out var gone)) gone.Body.QueueFree(); };
        }
        if (_session is null) return;

        Vector2 stick = Input.GetVector(Named("ui_left"), Named("ui_right"), Named("ui_up"), Named("ui_down"));
        Buttons held = Held("ui_accept", Buttons.Slot1) | Held("ui_cancel", Buttons.Jump);
        (_input.MoveX, _input.MoveZ, _input.Pressed, _input.Held) = (stick.X, stick.Y, held & ~_input.Held, held);
        if (stick != Vector2.Zero) _input.YawRad = Mathf.Atan2(stick.X, stick.Y);
        _session.SetInput(_input);

        View view = _session.Update();
        foreach (ref readonly Character it in view.Characters)
        {
            (Node3D body, AnimationPlayer animator) = _fighters[it.Id];
            body.Visible = it.State != State.Out;
            body.Position = ToGodot(it.Position);
            body.Rotation = new Vector3(0, Mathf.Atan2(it.Facing.X, it.Facing.Z), 0);
            Clip clip = _session.Rules.Kinds[it.Kind].Clips[it.Slots[0].Clip];
            if (clip.Animation < 0) continue;
            animator.Play(Named(clip.Name), customBlend: 0, customSpeed: 0);
            animator.Seek(Mathf.Lerp(clip.FromS, clip.ToS, it.Slots[0].Progress), update: true);
        }
        foreach (ref readonly HitstopEvent news in view.Events)
            if (news.First && news.Kind == EventKind.Hit) GD.Print($"a spark at {ToGodot(news.Position)}");
    }

    public override void _ExitTree()
    {
        _session?.Dispose();
        _joining?.Dispose();
    }

    private void Add(Character character)
    {
        Kind kind = _session!.Rules.Kinds[character.Kind];
        Node3D model = GD.Load<PackedScene>($"res://pack/{kind.Model}").Instantiate<Node3D>(), body = new();
        Affine fit = kind.ModelToCharacter;
        model.Transform = new Transform3D(ToGodot(fit.XAxis), ToGodot(fit.YAxis), ToGodot(fit.ZAxis), ToGodot(fit.Origin));
        body.AddChild(model);
        AddChild(body);
        _fighters[character.Id] = (body, model.GetNode<AnimationPlayer>("AnimationPlayer"));
    }

    private StringName Named(string name) => _names.TryGetValue(name, out StringName? known) ? known : _names[name] = name;

    private Buttons Held(string action, Buttons button) => Input.IsActionPressed(Named(action)) ? button : Buttons.None;

    private static Vector3 ToGodot(Vec3 it) => new(it.X, it.Y, it.Z);
}
