package io.mqlab.kafka.doctor.inspect;

import java.util.Map;

/**
 * What the sampled messages of one partition were like. It holds no body.
 *
 * @param keys how many messages had each key
 * @param keyless messages with no key, or an empty one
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

  public int messages() {
    return keyless + keys.values().stream().mapToInt(it -> it).sum();
  }
}
