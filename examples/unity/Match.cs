// For an object in a Unity scene with a camera that looks along +Z. Unity is left-handed, so X is negated both ways.
#nullable enable

using System.Collections.Generic;
using Hitstop;
using UnityEngine;

public class Match : MonoBehaviour
{
    [SerializeField] private string invite = "127.0.0.1:7777";

    private readonly Dictionary<uint, Animator> _fighters = new();
    private Joining? _joining;
    private Session? _session;
    private HitstopInput _input;

    private void Start() => _joining = Joining.Start(invite);

    private void Update()
    {
        if (_session is null && (_session = _joining?.Poll()) is not null)
        {
            _session.Characters.Added += Add;
            _session.Characters.Removed += id => { if (_fighters.Remove(id, out var gone)) Destroy(gone.gameObject); };
        }
        if (_session is null) return;

        float x = -Input.GetAxisRaw("Horizontal"), z = Input.GetAxisRaw("Vertical");
        Buttons held = Held("Fire1", Buttons.Slot1) | Held("Jump", Buttons.Jump);
        (_input.MoveX, _input.MoveZ, _input.Pressed, _input.Held) = (x, z, held & ~_input.Held, held);
        if (x != 0 || z != 0) _input.YawRad = Mathf.Atan2(x, z);
        _session.SetInput(_input);

        View view = _session.Update();
        foreach (ref readonly Character it in view.Characters)
        {
            Animator fighter = _fighters[it.Id];
            fighter.gameObject.SetActive(it.State != State.Out);
            fighter.transform.SetPositionAndRotation(ToUnity(it.Position), Quaternion.LookRotation(ToUnity(it.Facing)));
            Clip clip = _session.Rules.Kinds[it.Kind].Clips[it.Slots[0].Clip];
            if (clip.Animation < 0 || it.State == State.Out) continue;
            fighter.PlayInFixedTime(clip.Name, 0, Mathf.Lerp(clip.FromS, clip.ToS, it.Slots[0].Progress));
        }
        foreach (ref readonly HitstopEvent news in view.Events)
            if (news.First && news.Kind == EventKind.Hit) Debug.Log($"a spark at {ToUnity(news.Position)}");
    }

    private void OnDestroy()
    {
        _session?.Dispose();
        _joining?.Dispose();
    }

    // Each kind has a prefab of its name in Resources, whose Animator has a state for each clip.
    private void Add(Character character) =>
        _fighters[character.Id] = Instantiate(Resources.Load<Animator>(_session!.Rules.Kinds[character.Kind].Name));

    private static Buttons Held(string name, Buttons button) => Input.GetButton(name) ? button : Buttons.None;

    private static Vector3 ToUnity(Vec3 it) => new(-it.X, it.Y, it.Z);
}
