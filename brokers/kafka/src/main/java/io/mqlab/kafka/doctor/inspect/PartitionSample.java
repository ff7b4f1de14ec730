package io.mqlab.kafka.doctor.inspect;

import java.util.HashMap;
import java.util.Map;

/**
 * What the sampled messages of one partition were like. It holds no body.
 *
 * @param keys how many messages had each key
 * @param keyless messages with no key. An empty key is a key
 */
public record PartitionSample(Map<KeyHashes, Integer> keys, int keyless, Batches batches) {
  /**
   * The batches that held them.
   *
   * @param bytesByCodec by the codec's name in {@code compression.type}
   * @param lz4Bytes what the uncompressed ones came to when mqlab compressed each
   */
  public record Batches(
      int count, long messages, int largestBytes, Map<String, Long> bytesByCodec, long lz4Bytes) {
    public long bytes() {
      return bytesByCodec.values().stream().mapToLong(it -> it).sum();
    }
  }

  public int emptyKeys() {
    return keys.entrySet().stream()
        .filter(it -> it.getKey().empty())
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  public PartitionSample emptyKeysAsNone() {
    Map<KeyHashes, Integer> others = new HashMap<>(keys);
    others.keySet().removeIf(KeyHashes::empty);
    return new PartitionSample(others, keyless + emptyKeys(), batches);
  }

  public int messages() {
    return keyless + keys.values().stream().mapToInt(it -> it).sum();
  }
}
