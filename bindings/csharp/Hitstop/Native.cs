using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Hitstop
{
    /// <summary>A call failed. The message is for people.</summary>
    public sealed class HitstopException : Exception
    {
        internal HitstopException(Result result, string message) : base(message) => Result = result;

        /// <summary>Why, for programs.</summary>
        public Result Result { get; }
    }

    /// <summary>Owns a pack, a server, a join or a session in the library.</summary>
    internal sealed class NativeHandle : SafeHandle
    {
        private readonly Action<IntPtr> _free;

        public NativeHandle(IntPtr pointer, Action<IntPtr> free) : base(IntPtr.Zero, ownsHandle: true)
        {
            _free = free;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            _free(handle);
            return true;
        }
    }

    internal static unsafe partial class Native
    {
        public static void Check(Result result)
        {
            if (result != Result.Ok) throw new HitstopException(result, Text(hitstop_last_error()));
        }

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        public static TOut[] Copy<TIn, TOut>(TIn* items, int count, Func<TIn, TOut> convert) where TIn : unmanaged
        {
            var copy = new TOut[count];
            for (int i = 0; i < count; i++) copy[i] = convert(items[i]);
            return copy;
        }
    }

    /// <summary>Keeps one call's strings, lists and pack where the library can read them, until it is disposed.</summary>
    internal sealed unsafe class Arguments : IDisposable
    {
        private static readonly UTF8Encoding s_strict = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);
        private readonly List<GCHandle> _pinned = new();
        private NativeHandle? _pack;

        /// <summary>Every handle is made through one of these, so no other call can come before the check.</summary>
        public Arguments()
        {
            uint found = Native.hitstop_abi_version();
            if (found == Native.AbiVersion) return;
            string why = $"Hitstop's library has interface version {found}, and its C# binding needs {Native.AbiVersion}";
            throw new HitstopException(Result.Incompatible, why);
        }

        public T* Pin<T>(T[] items) where T : unmanaged
        {
            _pinned.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return (T*)_pinned[^1].AddrOfPinnedObject();
        }

        public byte* Text(string? text)
        {
            if (text is null) return null;
            if (text.Contains('\0', StringComparison.Ordinal)) throw BadText("holds a NUL");
            try
            {
                return Pin(s_strict.GetBytes(text + "\0"));
            }
            catch (EncoderFallbackException)
            {
                throw BadText("holds half of a surrogate pair");
            }
        }

        public IntPtr Share(Pack? pack)
        {
            if (pack is null) return IntPtr.Zero;
            bool added = false;
            pack.Handle.DangerousAddRef(ref added);
            _pack = pack.Handle;
            return _pack.DangerousGetHandle();
        }

        public void Dispose()
        {
            _pinned.ForEach(handle => handle.Free());
            _pack?.DangerousRelease();
        }

        private static HitstopException BadText(string why) => new(Result.BadArgument, "a string " + why);
    }
}
