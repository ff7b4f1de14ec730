package io.mqlab.engine.workload.queue;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mqlab.api.broker.Envelope;
import io.mqlab.api.scenario.Payload;
import io.mqlab.store.UserFiles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** The bodies of a run's messages. */
public sealed interface Payloads {
  static Payloads of(Payload payload, long seed) {
    if (payload instanceof Payload.Json json) {
      return new Lines(JsonEvents.generate(json.bytes(), seed));
    }
    return payload instanceof Payload.Lines lines
        ? Lines.read(lines.file())
        : new Noise((Payload.Generated) payload, seed);
  }

  /** One producer's bodies, in order. Producers start at different places. */
  Supplier<byte[]> source(int producer, int producers);

  /** Whether each body is new and large enough for the envelope to be written over its start. */
  boolean holdsEnvelope();

  /** The bytes in the longest body. */
  int longest();

  /** How many bytes are sent before any repeat. */
  long distinctBytes();

  /** Random bytes, new for each message, and then zeros. */
  record Noise(Payload.Generated payload, long seed) implements Payloads {
    private static final VarHandle LONGS =
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    @Override
    public Supplier<byte[]> source(int producer, int producers) {
      SplittableRandom random = new SplittableRandom(seed + producer).split();
      return () -> {
        byte[] body = new byte[nextSize(random)];
        int randomBytes = (int) Math.round(body.length * (1 - payload.compressibility()));
        // Eight at a time, which nextBytes does not do.
        int at = 0;
        for (; at <= randomBytes - Long.BYTES; at += Long.BYTES) {
          LONGS.set(body, at, random.nextLong());
        }
        for (long rest = random.nextLong(); at < randomBytes; at++, rest >>>= Byte.SIZE) {
          body[at] = (byte) rest;
        }
        return body;
      };
    }

    /** Each doubling of size is as likely as any other, so small ones are not swamped. */
    private int nextSize(SplittableRandom random) {
      int fewest = payload.fewestBytes();
      return fewest == payload.bytes()
          ? fewest
          : (int)
              Math.round(fewest * Math.pow((double) payload.bytes() / fewest, random.nextDouble()));
    }

    @Override
    public boolean holdsEnvelope() {
      return payload.fewestBytes() >= Envelope.BYTES;
    }

    @Override
    public int longest() {
      return payload.bytes();
    }

    @Override
    public long distinctBytes() {
      return Long.MAX_VALUE;
    }
  }

  /** Lines in turn, which puts each as far from its repeat as can be. */
  record Lines(List<byte[]> lines) implements Payloads {
    private static final int LARGEST_FILE_BYTES = 256 << 20;

    static Lines read(Path file) {
      // Latin-1 maps each byte to itself, so the lines stay as they are in any encoding.
      String text = new String(UserFiles.bytes(file, LARGEST_FILE_BYTES), ISO_8859_1);
      refuseIf(
          text.startsWith("\u00ff\u00fe") || text.startsWith("\u00fe\u00ff"),
          file + " is UTF-16, which has no lines of bytes. Save it as UTF-8.");
      List<byte[]> lines =
          text.lines()
              .filter(line -> !line.isBlank())
              .map(line -> line.getBytes(ISO_8859_1))
              .toList();
      refuseIf(lines.isEmpty(), file + " has no lines to send.");
      return new Lines(lines);
    }

    @Override
    public Supplier<byte[]> source(int producer, int producers) {
      return new Supplier<>() {
        private int next = lines.size() / producers * producer;

        @Override
        public byte[] get() {
          byte[] line = lines.get(next);
          next = (next + 1) % lines.size();
          return line;
        }
      };
    }

    @Override
    public boolean holdsEnvelope() {
      return false;
    }

    @Override
    public int longest() {
      return lines.stream().mapToInt(line -> line.length).max().orElseThrow();
    }

    @Override
    public long distinctBytes() {
      return lines.stream().map(ByteBuffer::wrap).distinct().mapToLong(ByteBuffer::capacity).sum();
    }
  }
}
