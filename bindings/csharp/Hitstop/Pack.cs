using System;
using System.Collections.Generic;

namespace Hitstop
{
    /// <summary>A game's characters, moves, arenas and modes. What was started from it goes on after it is disposed.</summary>
    public sealed unsafe class Pack : IDisposable
    {
        private Pack(IntPtr pack) => Handle = new NativeHandle(pack, Native.hitstop_pack_free);

        internal NativeHandle Handle { get; }

        /// <summary>Reads the pack in a folder.</summary>
        public static Pack Open(string folder)
        {
            using var arguments = new Arguments();
            Native.Check(Native.hitstop_pack_open(arguments.Text(folder), out IntPtr pack));
            return new Pack(pack);
        }

        /// <summary>Makes a pack of files in memory, each by its path, for a game whose assets are in an archive.</summary>
        public static Pack FromFiles(IEnumerable<KeyValuePair<string, byte[]>> files)
        {
            using var arguments = new Arguments();
            var raw = new List<RawFile>();
            foreach ((string path, byte[] bytes) in files)
                raw.Add(new RawFile { Path = arguments.Text(path), Bytes = arguments.Pin(bytes), ByteCount = (uint)bytes.Length });
            Native.Check(Native.hitstop_pack_from_files(arguments.Pin(raw.ToArray()), (uint)raw.Count, out IntPtr pack));
            return new Pack(pack);
        }

        /// <summary>Takes over a pack that a game's own build of the library made, with its custom rules.</summary>
        public static Pack Adopt(IntPtr pack) =>
            pack != IntPtr.Zero ? new Pack(pack) : throw new HitstopException(Result.NullPointer, "`pack` is null");

        /// <summary>Frees it.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
