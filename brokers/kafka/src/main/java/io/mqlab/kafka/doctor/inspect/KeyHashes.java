package io.mqlab.kafka.doctor.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A message's key, as its hashes.
 *
 * @param shown the key's start as text, only if the user asked for keys
 */
public record KeyHashes(int murmur2, int crc32, int fnv1a, @Nullable String shown) {
  private static final int LONGEST_SHOWN = 64;
  private static final int FNV_BASIS = 0x811c9dc5;
  private static final int FNV_PRIME = 0x01000193;

  /** The usual partitioners. They differ in the hash, and in what they do with its top bit. */
  public enum Hash {
    MURMUR2("Java's murmur2"),
    CRC_32("librdkafka's CRC32"),
    FNV1A("Sarama's FNV-1a"),
    FNV1A_MASKED("Sarama's reference FNV-1a");

    public final String title;

    Hash(String title) {
      this.title = title;
    }
  }

  public static KeyHashes of(byte[] bytes, boolean show) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    int fnv = FNV_BASIS;
    for (byte unit : bytes) {
      fnv = (fnv ^ (unit & 0xff)) * FNV_PRIME;
    }
    return new KeyHashes(
        Utils.murmur2(bytes), (int) crc.getValue(), fnv, show ? text(bytes) : null);
  }

  public boolean empty() {
    return murmur2 == Utils.murmur2(new byte[0]) && crc32 == 0 && fnv1a == FNV_BASIS;
  }

  public int partition(Hash hash, int partitions) {
    return switch (hash) {
      case MURMUR2 -> Utils.toPositive(murmur2) % partitions;
      case CRC_32 -> Integer.remainderUnsigned(crc32, partitions);
      case FNV1A -> Math.abs(fnv1a % partitions);
      case FNV1A_MASKED -> Utils.toPositive(fnv1a) % partitions;
    };
  }

  private static String text(byte[] bytes) {
    byte[] head = Arrays.copyOf(bytes, Math.min(bytes.length, LONGEST_SHOWN));
    String text = new String(head, UTF_8);
    return (text.matches("[^\\p{C}\\x{FFFD}]*")
            ? "'" + text + "'"
            : "0x" + HexFormat.of().formatHex(head))
        + (head.length < bytes.length ? "..." : "");
  }
}
