// Declarations of what the example scripts use of Godot and Unity, so that their use of the binding is compiled. Nothing
// here runs, and it shows nothing about the engines themselves.

using System;

namespace Godot
{
    public sealed class ExportAttribute : Attribute { }
    public class AnimationPlayer
    {
        public extern void Play(StringName name, double customBlend, float customSpeed);
        public extern void Seek(double seconds, bool update);
    }
    public static class GD
    {
        public static extern T Load<T>(string path);
        public static extern void Print(string what);
    }
    public static class Input
    {
        public static extern Vector2 GetVector(StringName left, StringName right, StringName up, StringName down);
        public static extern bool IsActionPressed(StringName action);
    }
    public static class Mathf
    {
        public static extern float Atan2(float y, float x);
        public static extern float Lerp(float from, float to, float weight);
    }
    public class Node3D
    {
        public bool Visible;
        public Vector3 Position, Rotation;
        public Transform3D Transform;
        public virtual extern void _Ready();
        public virtual extern void _Process(double delta);
        public virtual extern void _ExitTree();
        public extern void AddChild(Node3D node);
        public extern T GetNode<T>(string path);
        public extern void QueueFree();
    }
    public class PackedScene { public extern T Instantiate<T>(); }
    public class StringName { public static extern implicit operator StringName(string from); }
    public struct Transform3D { public extern Transform3D(Vector3 x, Vector3 y, Vector3 z, Vector3 origin); }
    public record Vector2(float X, float Y) { public static readonly Vector2 Zero = new(0, 0); }
    public struct Vector3 { public extern Vector3(float x, float y, float z); }
}

namespace UnityEngine
{
    public sealed class SerializeField : Attribute { }
    public class Animator : MonoBehaviour { public extern void PlayInFixedTime(string state, int layer, float seconds); }
    public static class Debug { public static extern void Log(object message); }
    public class GameObject { public extern void SetActive(bool active); }
    public static class Input
    {
        public static extern float GetAxisRaw(string axis);
        public static extern bool GetButton(string button);
    }
    public static class Mathf
    {
        public static extern float Atan2(float y, float x);
        public static extern float Lerp(float from, float to, float weight);
    }
    public class MonoBehaviour
    {
        public extern GameObject gameObject { get; }
        public extern Transform transform { get; }
        public static extern T Instantiate<T>(T original);
        public static extern void Destroy(GameObject gone);
    }
    public struct Quaternion { public static extern Quaternion LookRotation(Vector3 forward); }
    public static class Resources { public static extern T Load<T>(string path); }
    public class Transform { public extern void SetPositionAndRotation(Vector3 position, Quaternion rotation); }
    public struct Vector3 { public extern Vector3(float x, float y, float z); }
}
