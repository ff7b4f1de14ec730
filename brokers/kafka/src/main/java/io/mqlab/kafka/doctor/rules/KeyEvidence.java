package io.mqlab.kafka.doctor.rules;

import io.mqlab.kafka.doctor.inspect.KeyHashes;
import io.mqlab.kafka.doctor.inspect.PartitionSample;
import io.mqlab.kafka.doctor.inspect.PartitionSpread;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the sampled keys of an uneven topic say. Each partition's sample stands for its traffic. */
final class KeyEvidence {
  private static final double FITS = 0.9;
  private static final double HOT_AMONG_KEYS = 3;
  private static final double HOT_IN_PARTITION = 1.0 / 3;

  private final PartitionSpread spread;
  private final Map<Integer, PartitionSample> samples;
  private final PartitionSample hottest;
  private final Map<KeyHashes, Double> shares = new HashMap<>();

  KeyEvidence(PartitionSpread spread, Map<Integer, PartitionSample> sampled) {
    this.spread = spread;
    this.samples = withoutRoamingEmptyKeys(sampled);
    this.hottest = Objects.requireNonNull(samples.get(spread.hottest()));
    samples.forEach(
        (partition, sample) -> {
          double each = spread.share(partition) / sample.messages();
          sample.keys().forEach((key, count) -> shares.merge(key, each * count, Double::sum));
        });
  }

  /** Java's producer hashes an empty key like any other, but librdkafka takes it for none. */
  private static Map<Integer, PartitionSample> withoutRoamingEmptyKeys(
      Map<Integer, PartitionSample> samples) {
    Map<Integer, PartitionSample> read = new HashMap<>(samples);
    if (samples.values().stream().filter(it -> it.emptyKeys() > 0).count() > 1) {
      read.replaceAll((partition, sample) -> sample.emptyKeysAsNone());
    }
    return read;
  }

  boolean keyless() {
    return hottest.keyless() * 2 > hottest.messages();
  }

  int keys() {
    return shares.size();
  }

  int keysInHottest() {
    return hottest.keys().size();
  }

  /** The usual hash that puts the keys where they are, in a topic of so many partitions. */
  Optional<KeyHashes.Hash> hash(int partitions) {
    return Stream.of(KeyHashes.Hash.values())
        .filter(hash -> placedBy(hash, partitions, samples.keySet()) >= FITS)
        .filter(hash -> placesHottest(hash, partitions))
        .findFirst();
  }

  /** Whether a usual hash explains the other partitions, so that two kinds of producer write. */
  boolean hashedElsewhere() {
    Set<Integer> others = new HashSet<>(samples.keySet());
    others.remove(spread.hottest());
    return Stream.of(KeyHashes.Hash.values())
        .anyMatch(hash -> placedBy(hash, spread.counts().size(), others) >= FITS);
  }

  /** Whether keys turn up in several partitions, so that they cannot be what chooses. */
  boolean keysRoam() {
    int placings = samples.values().stream().mapToInt(sample -> sample.keys().size()).sum();
    return keys() < FITS * placings;
  }

  /** The commonest key of the hottest partition. */
  KeyHashes top() {
    return Collections.max(hottest.keys().entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  double topShare() {
    return shares.getOrDefault(top(), 0.0);
  }

  /** A few equal keys are uneven too, but none of them is hot. */
  boolean topIsHot() {
    double others = shares.values().stream().mapToDouble(it -> it).sum() - topShare();
    return hottest.keys().getOrDefault(top(), 0) >= HOT_IN_PARTITION * hottest.messages()
        && (keys() == 1 || topShare() >= HOT_AMONG_KEYS * others / (keys() - 1));
  }

  private boolean placesHottest(KeyHashes.Hash hash, int partitions) {
    int placed =
        hottest.keys().entrySet().stream()
            .filter(it -> it.getKey().partition(hash, partitions) == spread.hottest())
            .mapToInt(Map.Entry::getValue)
            .sum();
    return placed >= FITS * (hottest.messages() - hottest.keyless());
  }

  private double placedBy(KeyHashes.Hash hash, int partitions, Set<Integer> among) {
    int all = 0;
    int placed = 0;
    for (int partition : among) {
      for (KeyHashes key : Objects.requireNonNull(samples.get(partition)).keys().keySet()) {
        all++;
        placed += key.partition(hash, partitions) == partition ? 1 : 0;
      }
    }
    return all == 0 ? 0 : (double) placed / all;
  }
}
