// Logs a game's shots for Hitlab, to its live link or to files. It needs only .NET Standard 2.0.
//
//     var log = new Hitlab.ShotLogger(new Hitlab.LogOptions());
//     string id = log.ClientShot(origin, direction, viewMs, drawn);   // send `id` with the shot
//     log.ServerShot(id, serverMs, tested);
//
// Any thread may call a logger. A call only queues a line: a thread of the logger's own does all input and output.
// License: MIT or Apache-2.0.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;

namespace Hitlab
{
    /// <summary>In the units and axes of the logger's options.</summary>
    public partial struct Vec3
    {
        public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }
        public double X { get; }
        public double Y { get; }
        public double Z { get; }
    }

    /// <summary>One shape in world space. Its zone is head, chest, stomach, arms, legs or a bone's name.</summary>
    public sealed class Hitbox
    {
        internal readonly LogKeys Keys = new LogKeys();

        Hitbox(string zone, string kind, LogKeys shape, double smallestSize)
        {
            Keys.Set("zone", zone).Nest(kind, shape);
            Keys.Require(!string.IsNullOrEmpty(zone), "a hitbox has no zone");
            Keys.Require(smallestSize >= 0, "a hitbox has a negative size");
        }

        public static Hitbox Sphere(string zone, Vec3 center, double radius) =>
            new Hitbox(zone, "sphere", new LogKeys().Set("center", center).Set("radius", radius), radius);

        /// <summary><c>a</c> and <c>b</c> are the centers of its caps.</summary>
        public static Hitbox Capsule(string zone, Vec3 a, Vec3 b, double radius) =>
            new Hitbox(zone, "capsule", new LogKeys().Set("a", a).Set("b", b).Set("radius", radius), radius);

        /// <summary><c>half</c> is half its size along its own axes, and <c>x, y, z, w</c> its rotation.</summary>
        public static Hitbox Box(string zone, Vec3 center, Vec3 half, double x = 0, double y = 0, double z = 0,
            double w = 1)
        {
            var shape = new LogKeys().Set("center", center).Set("half", half).Numbers("rotation", x, y, z, w);
            shape.Require(Math.Abs(x * x + y * y + z * z + w * w - 1) < 0.05,
                "a box's rotation is not a unit quaternion");
            return new Hitbox(zone, "box", shape, Math.Min(half.X, Math.Min(half.Y, half.Z)));
        }
    }

    /// <summary>
    /// More keys of a shot log's line: <c>new LogKeys().Set("target", "Red").Set("velocity", velocity)</c>.
    /// </summary>
    public sealed class LogKeys
    {
        readonly StringBuilder members = new StringBuilder();
        internal string Problem;

        public LogKeys Set(string key, string text) => Open(key).Write(text);
        public LogKeys Set(string key, double number) => Open(key).Write(number);
        public LogKeys Set(string key, Vec3 vector) => Numbers(key, vector.X, vector.Y, vector.Z);
        public LogKeys Set(string key, IEnumerable<Vec3> vectors) =>
            Open(key).List(vectors, vector => List(new[] { vector.X, vector.Y, vector.Z }, Write));
        public LogKeys Set(string key, IEnumerable<Hitbox> hitboxes) =>
            Open(key).List(hitboxes, item => item == null ? Require(false, "a hitbox is null") : Write(item.Keys));

        internal LogKeys Numbers(string key, params double[] numbers) => Open(key).List(numbers, Write);
        internal LogKeys Nest(string key, LogKeys inner) => Open(key).Write(inner);
        internal LogKeys Flag(string key) => Open(key).Append("true");
        internal bool Has(string key) => members.ToString().Contains("\"" + key + "\":");
        internal byte[] ToLine() => Encoding.UTF8.GetBytes("{" + members + "}\n");

        internal static LogKeys CopyOf(LogKeys other) =>
            other == null ? new LogKeys() : new LogKeys { Problem = other.Problem }.Append(other.members.ToString());

        internal LogKeys Require(bool holds, string otherwise)
        {
            if (!holds && Problem == null) Problem = otherwise;
            return this;
        }

        LogKeys Append(string json)
        {
            members.Append(json);
            return this;
        }

        LogKeys Open(string key) => Append(members.Length > 0 ? "," : "").Write(key).Append(":");

        LogKeys Write(LogKeys inner) => Require(inner.Problem == null, inner.Problem).Append("{" + inner.members + "}");

        LogKeys Write(double number) =>
            Require(Math.Abs(number) < 1e18, "a number is not finite")
                .Append(Math.Round(number, 7).ToString("G15", CultureInfo.InvariantCulture));

        LogKeys Write(string text)
        {
            members.Append('"');
            foreach (char letter in text ?? "")
            {
                if (letter == '"' || letter == '\\') members.Append('\\');
                members.Append(letter < ' ' ? ' ' : letter);
            }
            return Append("\"");
        }

        LogKeys List<T>(IEnumerable<T> items, Func<T, LogKeys> write)
        {
            int count = 0;
            Append("[");
            foreach (T item in items ?? new T[0])
            {
                if (count++ > 0) Append(",");
                write(item);
            }
            return Require(count <= 256, "a list has more than 256 items").Append("]");
        }
    }

    public sealed class LogOptions
    {
        /// <summary>
        /// Where Hitlab listens: an IPv4 or IPv6 address, not a name. Any but loopback needs the token.
        /// </summary>
        public string Host { get; set; } = "127.0.0.1";
        public int Port { get; set; } = 27415;
        public string Token { get; set; }
        /// <summary>Writes a new file in this folder instead.</summary>
        public string Folder { get; set; }

        public string Units { get; set; } = "m";
        public string Up { get; set; } = "y";
        public string Handedness { get; set; } = "right";
        /// <summary>The server's rewind cap, or 0 if it is not known.</summary>
        public double MaxRewindMs { get; set; }
        public string Title { get; set; }
        public string Level { get; set; }

        internal bool IsLive => string.IsNullOrEmpty(Folder);
        internal LogOptions Copy() => (LogOptions)MemberwiseClone();

        internal byte[] Header()
        {
            var keys = new LogKeys().Set("format", 1).Set("units", Units).Set("up", Up).Set("handedness", Handedness);
            if (MaxRewindMs > 0 && MaxRewindMs < 1e9) keys.Set("max_rewind_ms", MaxRewindMs);
            if (!string.IsNullOrEmpty(Title)) keys.Set("title", Title);
            if (!string.IsNullOrEmpty(Level)) keys.Set("level", Level);
            if (IsLive && !string.IsNullOrEmpty(Token)) keys.Set("token", Token.Trim());
            return (IsLive ? keys.Flag("replies") : keys).ToLine();
        }
    }

    /// <summary>A weapon or an aim profile as it now is in Hitlab.</summary>
    public sealed class Edit
    {
        readonly Reply reply;

        internal Edit(Reply reply) { this.reply = reply; }

        /// <summary>"weapon" or "profile".</summary>
        public string Kind => reply["edit"];
        public string Name => reply["name"];
        /// <summary>Its file's name, without ".ron".</summary>
        public string File => reply["file"];
        /// <summary>The whole file, for hitlab_weapon_load or hitlab_profile_load.</summary>
        public string Ron => reply["ron"];

        /// <summary>A field by its path, or null. A choice, such as "fire", gives its name.</summary>
        public string Text(string path) => reply["values." + path];

        /// <summary>
        /// A field such as "fire.rpm", or <c>otherwise</c> if there is no such number. True and false are 1 and 0.
        /// </summary>
        public double Number(string path, double otherwise)
        {
            string text = Text(path);
            if (text == "true" || text == "false") return text == "true" ? 1 : 0;
            double number;
            bool isNumber = double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out number);
            return isNumber ? number : otherwise;
        }
    }

    public struct LogStatus
    {
        /// <summary>To Hitlab, or to the file.</summary>
        public bool Connected { get; internal set; }
        /// <summary>Lines that are yet to be sent or written.</summary>
        public long Waiting { get; internal set; }
        /// <summary>
        /// Lines that were malformed, found the queue full, or were not confirmed when the link broke.
        /// </summary>
        public long Dropped { get; internal set; }
        /// <summary>The last thing that went wrong, or null.</summary>
        public string Problem { get; internal set; }
    }

    public sealed class ShotLogger : IDisposable
    {
        // The time in seconds, so that files sort by age, then 64 random bits.
        readonly string session = DateTimeOffset.UtcNow.ToUnixTimeSeconds().ToString("x8", CultureInfo.InvariantCulture)
            + Guid.NewGuid().ToString("N").Remove(12, 8).Substring(0, 16);
        readonly Mailbox mailbox = new Mailbox();
        readonly Courier courier;
        readonly Thread thread;
        long shots;

        public ShotLogger(LogOptions options)
        {
            courier = new Courier(options.Copy(), session, mailbox);
            thread = new Thread(courier.Run) { IsBackground = true, Name = "Hitlab log" };
            thread.Start();
        }

        public LogStatus Status { get { lock (mailbox) return mailbox.Status; } }

        /// <summary>
        /// In the frame that fires. <c>drawn</c> is the target as this frame draws it, and <c>viewMs</c> the
        /// server time that it shows. Returns the shot's id, for the server.
        /// </summary>
        public string ClientShot(Vec3 origin, Vec3 direction, double viewMs, IEnumerable<Hitbox> drawn,
            LogKeys more = null)
        {
            string id = session + "-" + Interlocked.Increment(ref shots).ToString(CultureInfo.InvariantCulture);
            var keys = LogKeys.CopyOf(more).Set("id", id).Set("origin", origin).Set("direction", direction);
            keys.Require(Math.Abs(direction.X) + Math.Abs(direction.Y) + Math.Abs(direction.Z) > 1e-6,
                "a direction is zero");
            mailbox.Post(keys.Set("view_ms", viewMs).Set("drawn", drawn), false);
            return id;
        }

        /// <summary>After the rewind. <c>tested</c> is the same target's hitboxes, in the same order.</summary>
        public void ServerShot(string id, double serverMs, IEnumerable<Hitbox> tested, LogKeys more = null)
        {
            var keys = LogKeys.CopyOf(more);
            keys.Require(!string.IsNullOrEmpty(id) && id.Length <= 128,
                "a shot's id is empty or longer than 128 bytes");
            // A server's clock starts again when it does, so its session names the trial.
            if (!keys.Has("trial")) keys.Set("trial", session);
            mailbox.Post(keys.Set("id", id).Set("server_ms", serverMs).Set("tested", tested), false);
        }

        /// <summary>
        /// For kill cams, 20 to 30 times a second for each body. A client sets "seen_by" to its own name.
        /// </summary>
        public void Pose(string body, double timeMs, IEnumerable<Hitbox> hitboxes, LogKeys more = null)
        {
            var keys = LogKeys.CopyOf(more).Require(!string.IsNullOrEmpty(body), "a body has no name");
            if (!keys.Has("trial") && !keys.Has("seen_by")) keys.Set("trial", session);
            mailbox.Post(keys.Set("body", body).Set("time_ms", timeMs).Set("pose", hitboxes), true);
        }

        /// <summary>The next edit, or null. Of several edits of one asset, only the newest is kept.</summary>
        public Edit PollEdit()
        {
            lock (mailbox)
            {
                if (mailbox.Edits.Count == 0) return null;
                Edit edit = mailbox.Edits[0];
                mailbox.Edits.RemoveAt(0);
                return edit;
            }
        }

        /// <summary>Waits up to 2 s for what is queued to arrive.</summary>
        public void Dispose()
        {
            courier.Closing = true;
            thread.Join();
        }
    }

    // What the game and the logger's thread share. Its lock is never held during input or output.
    sealed class Mailbox
    {
        const int QueueBytes = 16 << 20;

        public readonly List<Edit> Edits = new List<Edit>();
        public LogStatus Status = new LogStatus();
        readonly Queue<byte[]> lines = new Queue<byte[]>();
        long bytes;

        public void Post(LogKeys keys, bool isPose)
        {
            byte[] line = keys.ToLine();
            lock (this)
            {
                // Poses may fill only half the queue, so that they never push out a shot.
                if (keys.Problem != null || (isPose && bytes > QueueBytes / 2))
                {
                    Status.Problem = keys.Problem ?? Status.Problem;
                    Status.Dropped++;
                    return;
                }
                lines.Enqueue(line);
                Status.Waiting++;
                for (bytes += line.Length; bytes > QueueBytes; bytes -= lines.Dequeue().Length)
                {
                    Status.Waiting--;
                    Status.Dropped++;
                }
            }
        }

        public void MoveInto(MemoryStream batch, int enough)
        {
            lock (this)
            {
                while (lines.Count > 0 && batch.Length < enough)
                {
                    byte[] line = lines.Dequeue();
                    bytes -= line.Length;
                    batch.Write(line, 0, line.Length);
                }
            }
        }
    }

    // The logger's thread: it carries lines to Hitlab or to a file, and edits back.
    sealed class Courier
    {
        const int BatchBytes = 256 << 10, LongestReply = 16 << 20;
        // Mono spins until a whole send has fitted, so each is no more than a writable socket has room for.
        const int SendBytes = 4096;
        // Hitlab reads logs of up to twice this.
        const int FileBytes = 128 << 20;
        const int RestMs = 4, RetryMs = 250, GreetingMs = 5000, ClosingMs = 2000;

        public volatile bool Closing;
        readonly LogOptions options;
        readonly string session;
        readonly Mailbox mailbox;
        readonly Stopwatch clock = Stopwatch.StartNew();
        long retryAt, greetBy;

        // Whole lines that have left the queue, of which `written` bytes are out.
        readonly MemoryStream batch = new MemoryStream();
        int written;

        FileStream file;
        int files;

        Socket link;
        bool headerSent, greeted;
        readonly byte[] buffer = new byte[16384];
        readonly MemoryStream reply = new MemoryStream();
        long sent, received;

        public Courier(LogOptions options, string session, Mailbox mailbox)
        {
            this.options = options;
            this.session = session;
            this.mailbox = mailbox;
        }

        string Place => options.Host + ":" + options.Port.ToString(CultureInfo.InvariantCulture);

        public void Run()
        {
            for (; !Closing; Thread.Sleep(RestMs)) Step();
            // One more try, at once. If nobody answers, there is nothing to wait for.
            retryAt = 0;
            long deadline = clock.ElapsedMilliseconds + ClosingMs;
            while ((Refill() || received < sent) && retryAt == 0 && clock.ElapsedMilliseconds < deadline)
            {
                Step();
                Thread.Sleep(1);
            }
            HangUp(null);
        }

        void Step()
        {
            if (clock.ElapsedMilliseconds < retryAt) return;
            try
            {
                if (options.IsLive) Talk();
                else WriteFile();
            }
            catch (SocketException)
            {
                HangUp(greeted ? "Hitlab closed the link" : "Hitlab is not listening at " + Place);
            }
            // An exception that left this thread would end the game.
            catch (Exception error)
            {
                HangUp(options.IsLive ? error.Message
                    : "cannot write in the folder " + options.Folder + ": " + error.Message);
            }
        }

        // Whether there is anything to write.
        bool Refill()
        {
            if (written < batch.Length) return true;
            batch.SetLength(0);
            written = 0;
            mailbox.MoveInto(batch, BatchBytes);
            return batch.Length > 0;
        }

        // Counts `bytes` more of the batch as out, and returns how many lines they end.
        long Advance(int bytes)
        {
            long lines = 0;
            byte[] text = batch.GetBuffer();
            for (int end = written + bytes; written < end; written++) lines += text[written] == '\n' ? 1 : 0;
            lock (mailbox) mailbox.Status.Waiting -= lines;
            return lines;
        }

        // Each part of a log is a new file, so no log is replaced and no two processes share one.
        void WriteFile()
        {
            while (Refill())
            {
                if (file == null || file.Position > FileBytes)
                {
                    file?.Dispose();
                    Directory.CreateDirectory(options.Folder);
                    string name =
                        "hitlab-" + session + "-" + (files + 1).ToString(CultureInfo.InvariantCulture) + ".jsonl";
                    file = new FileStream(Path.Combine(options.Folder, name), FileMode.Append, FileAccess.Write,
                        FileShare.Read, 1);
                    byte[] header = options.Header();
                    file.Write(header, 0, header.Length);
                    files++;
                    lock (mailbox) mailbox.Status.Connected = true;
                }
                int bytes = (int)batch.Length - written;
                // A write that fails may have left some of these lines in the file, so they are not written again.
                sent = Advance(bytes);
                file.Write(batch.GetBuffer(), written - bytes, bytes);
                sent = 0;
            }
        }

        void Talk()
        {
            if (link == null) Dial();
            if (!greeted && clock.ElapsedMilliseconds > greetBy)
                throw new IOException("Hitlab does not answer at " + Place);
            if (!headerSent)
            {
                if (!link.Poll(0, SelectMode.SelectWrite) && !link.Poll(0, SelectMode.SelectError)) return;
                link.Send(options.Header());
                headerSent = true;
            }
            // Reading comes first, so that nothing is written into a link that has closed.
            for (int round = 0; round < 64 && link.Poll(0, SelectMode.SelectRead); round++) ReadReplies();
            // A game that logs without pause must not keep the replies from being read.
            for (int round = 0; greeted && round < 1024 && Refill() && link.Poll(0, SelectMode.SelectWrite); round++)
            {
                int bytes = Math.Min(SendBytes, (int)batch.Length - written);
                sent += Advance(link.Send(batch.GetBuffer(), written, bytes, SocketFlags.None));
            }
        }

        void Dial()
        {
            IPAddress address;
            if (!IPAddress.TryParse(options.Host, out address))
                throw new IOException("the host must be an IP address, which " + options.Host + " is not");
            link = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
            link.Blocking = false;
            link.NoDelay = true;
            greetBy = clock.ElapsedMilliseconds + GreetingMs;
            try
            {
                link.Connect(new IPEndPoint(address, options.Port));
            }
            catch (SocketException error)
            {
                // With either of these, the answer comes later.
                SocketError code = error.SocketErrorCode;
                if (code != SocketError.WouldBlock && code != SocketError.InProgress) throw;
            }
        }

        void ReadReplies()
        {
            int bytes = link.Receive(buffer);
            if (bytes == 0 || reply.Length > LongestReply) throw new IOException("Hitlab closed the link");
            for (int index = 0; index < bytes; index++)
            {
                reply.WriteByte(buffer[index]);
                if (buffer[index] != '\n') continue;
                Hear(new Reply(Encoding.UTF8.GetString(reply.GetBuffer(), 0, (int)reply.Length)));
                reply.SetLength(0);
            }
        }

        void Hear(Reply line)
        {
            if (line["refused"] != null) throw new IOException("Hitlab refused the link: " + line["refused"]);
            if (line["received"] != null)
                received = Math.Min(sent, long.Parse(line["received"], CultureInfo.InvariantCulture));
            lock (mailbox)
            {
                if (line["hitlab"] != null) mailbox.Status.Connected = greeted = true;
                if (line["error"] != null)
                {
                    mailbox.Status.Dropped++;
                    mailbox.Status.Problem = "Hitlab left out a line: " + line["error"];
                }
                if (line["edit"] == null) return;
                var edit = new Edit(line);
                mailbox.Edits.RemoveAll(older => older.Kind == edit.Kind && older.File == edit.File);
                mailbox.Edits.Add(edit);
            }
        }

        // Hitlab leaves out a line that was cut short, so that one starts again. No whole line is ever repeated.
        void HangUp(string problem)
        {
            link?.Close();
            try
            {
                file?.Dispose();
            }
            catch (IOException error)
            {
                problem = problem ?? error.Message;
            }
            while (written > 0 && batch.GetBuffer()[written - 1] != '\n') written--;
            lock (mailbox)
            {
                mailbox.Status.Connected = false;
                mailbox.Status.Dropped += sent - received;
                mailbox.Status.Problem = problem ?? mailbox.Status.Problem;
            }
            link = null;
            file = null;
            headerSent = greeted = false;
            sent = received = 0;
            reply.SetLength(0);
            retryAt = clock.ElapsedMilliseconds + RetryMs;
        }
    }

    // One of Hitlab's lines as text by path, as in "values.fire.rpm". A line that is no JSON throws.
    sealed class Reply
    {
        readonly Dictionary<string, string> fields = new Dictionary<string, string>();
        readonly string line;
        int at;

        public Reply(string line)
        {
            this.line = line;
            Value("", 0);
        }

        public string this[string path]
        {
            get
            {
                string text;
                return fields.TryGetValue(path, out text) ? text : null;
            }
        }

        bool Take(char letter)
        {
            while (line[at] == ' ') at++;
            if (line[at] != letter) return false;
            at++;
            return true;
        }

        void Expect(bool holds)
        {
            if (!holds) throw new IOException("what answers on the link is not Hitlab");
        }

        void Value(string path, int depth)
        {
            Expect(depth <= 64);
            string prefix = path == "" ? "" : path + ".";
            if (Take('"'))
            {
                fields[path] = Text();
            }
            else if (Take('['))
            {
                for (int index = 0; !Take(']'); index++)
                {
                    Expect(index == 0 || Take(','));
                    Value(prefix + index.ToString(CultureInfo.InvariantCulture), depth + 1);
                }
            }
            else if (Take('{'))
            {
                for (bool first = true; !Take('}'); first = false)
                {
                    Expect((first || Take(',')) && Take('"'));
                    string key = Text();
                    Expect(key != "" && Take(':'));
                    // A choice's name starts with a capital, and is no part of a field's path.
                    bool isChoice = key[0] >= 'A' && key[0] <= 'Z';
                    if (isChoice) fields[path] = key;
                    Value(isChoice ? path : prefix + key, depth + 1);
                }
            }
            else
            {
                int start = at;
                while (",]} \n".IndexOf(line[at]) < 0) at++;
                string word = line.Substring(start, at - start);
                if (word != "null") fields[path] = word;
            }
        }

        string Text()
        {
            var text = new StringBuilder();
            for (char letter; (letter = line[at++]) != '"'; text.Append(letter))
            {
                if (letter != '\\') continue;
                letter = line[at++];
                int name = "bfnrt".IndexOf(letter);
                if (name >= 0)
                {
                    letter = "\b\f\n\r\t"[name];
                }
                else if (letter == 'u')
                {
                    letter = (char)Convert.ToInt32(line.Substring(at, 4), 16);
                    at += 4;
                }
            }
            return text.ToString();
        }
    }
}
