package io.mqlab.kafka.doctor.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Version;
import io.mqlab.kafka.doctor.inspect.Absences;
import io.mqlab.kafka.doctor.inspect.ClusterDescriber;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot;
import io.mqlab.kafka.doctor.inspect.KeyHashes;
import io.mqlab.kafka.doctor.inspect.PartitionSample;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.ToolCommands;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Made-up topics and clusters, watched for 10 s. */
public final class TestSnapshots {
  static final Observed<Map<String, Short>> NEWEST_FEATURES =
      Observed.of(
          Map.of("transaction.version", (short) 2, "eligible.leader.replicas.version", (short) 1));
  static final Snapshot.Span SPAN = new Snapshot.Span(10, 1);
  static final ToolCommands TOOLS = new ToolCommands("k:9092", Version.parse("4.4"), false);

  private final String name;
  private final List<List<Integer>> replicas = new ArrayList<>();
  private final Map<String, String> settings =
      new HashMap<>(
          Map.of(
              "min.insync.replicas",
              "2",
              "cleanup.policy",
              "delete",
              "unclean.leader.election.enable",
              "false",
              "flush.messages",
              "1000"));
  private final long[] written;
  private final long[] earlier;
  private final Map<Integer, Map<KeyHashes, Integer>> keys = new HashMap<>();
  private final int[] keyless;
  private int messageBytes = 1000;
  private int batchMessages = 10;
  private String codec = "lz4";
  private double squeezed = 1;
  private boolean steady = true;
  private boolean sampled = true;
  private UnaryOperator<TopicSnapshot.Partition> change = part -> part;

  /** Its three replicas go round brokers 1 to 3. */
  TestSnapshots(String name, int partitions) {
    this.name = name;
    written = new long[partitions];
    earlier = new long[partitions];
    keyless = new int[partitions];
    on(p -> List.of(1 + p % 3, 1 + (p + 1) % 3, 1 + (p + 2) % 3));
  }

  TestSnapshots on(IntFunction<List<Integer>> placement) {
    replicas.clear();
    IntStream.range(0, written.length).mapToObj(placement).forEach(replicas::add);
    return this;
  }

  TestSnapshots set(String key, String value) {
    settings.put(key, value);
    return this;
  }

  TestSnapshots without(String key) {
    settings.remove(key);
    return this;
  }

  TestSnapshots keyless(int messages, IntUnaryOperator partition) {
    for (int n = 0; n < messages; n++) {
      int to = partition.applyAsInt(n);
      written[to]++;
      keyless[to]++;
    }
    return this;
  }

  TestSnapshots even(int messages) {
    return keyless(messages, n -> n % written.length);
  }

  TestSnapshots keyed(int messages, IntFunction<String> key, IntUnaryOperator partition) {
    for (int n = 0; n < messages; n++) {
      int to = partition.applyAsInt(n);
      written[to]++;
      keys.computeIfAbsent(to, unused -> new HashMap<>()).merge(key(key.apply(n)), 1, Integer::sum);
    }
    return this;
  }

  TestSnapshots hashed(int messages, IntFunction<String> key, KeyHashes.Hash hash) {
    return keyed(messages, key, n -> key(key.apply(n)).partition(hash, written.length));
  }

  /** What has been written so far was written before the watch. */
  TestSnapshots past() {
    Arrays.setAll(earlier, p -> earlier[p] + written[p]);
    Arrays.fill(written, 0);
    return this;
  }

  TestSnapshots batches(
      int newMessageBytes, int newBatchMessages, String newCodec, double squeezedShare) {
    messageBytes = newMessageBytes;
    batchMessages = newBatchMessages;
    codec = newCodec;
    squeezed = squeezedShare;
    return this;
  }

  TestSnapshots sized(int bytes) {
    messageBytes = bytes;
    return this;
  }

  TestSnapshots inOneBurst() {
    steady = false;
    return this;
  }

  TestSnapshots unreadable() {
    sampled = false;
    return this;
  }

  TestSnapshots ledBy(int leader, List<Integer> inSync, boolean healthyAtFirst) {
    change =
        it ->
            new TopicSnapshot.Partition(
                it.index(),
                leader,
                it.replicas(),
                inSync,
                false,
                healthyAtFirst,
                it.offsets(),
                it.bytes());
    return this;
  }

  TestSnapshots holding(java.util.function.IntToLongFunction bytes) {
    change =
        it ->
            new TopicSnapshot.Partition(
                it.index(),
                it.leader(),
                it.replicas(),
                it.inSync(),
                false,
                true,
                it.offsets(),
                onEach(it.replicas(), bytes.applyAsLong(it.index())));
    return this;
  }

  TopicSnapshot topic() {
    List<TopicSnapshot.Partition> partitions = new ArrayList<>();
    Map<Integer, PartitionSample> samples = new HashMap<>();
    for (int p = 0; p < written.length; p++) {
      long end = earlier[p] + written[p];
      List<Integer> on = replicas.get(p);
      TopicSnapshot.Offsets offsets =
          new TopicSnapshot.Offsets(0, end, written[p], steady && written[p] > 0);
      partitions.add(
          change.apply(
              new TopicSnapshot.Partition(
                  p,
                  on.get(0),
                  on,
                  on,
                  false,
                  true,
                  Optional.of(offsets),
                  onEach(on, end * messageBytes))));
      long bytes = end * messageBytes;
      if (end > 0) {
        PartitionSample.Batches batches =
            new PartitionSample.Batches(
                (int) Math.max(1, end / batchMessages),
                end,
                messageBytes * batchMessages,
                Map.of(codec, bytes),
                (long) (squeezed * (double) bytes));
        samples.put(p, new PartitionSample(keys.getOrDefault(p, Map.of()), keyless[p], batches));
      }
    }
    return new TopicSnapshot(
        name,
        ClusterDescriber.internal(name),
        partitions,
        Observed.of(settings),
        sampled ? Observed.of(samples) : Observed.missing("No Read."));
  }

  static Snapshot cluster(int brokers, TestSnapshots... topics) {
    return cluster(brokers(brokers), List.of(), topics);
  }

  static Snapshot cluster(
      List<Snapshot.BrokerNode> brokers, List<GroupSnapshot> groups, TestSnapshots... topics) {
    return new Snapshot(
        TOOLS,
        SPAN,
        brokers,
        Absences.NONE,
        Observed.of(Stream.of(topics).map(TestSnapshots::topic).toList()),
        Observed.of(0),
        Observed.of(groups),
        List.of(),
        TestSnapshots.NEWEST_FEATURES);
  }

  static List<Snapshot.BrokerNode> brokers(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(id -> new Snapshot.BrokerNode(id, "host-" + id, null, false))
        .toList();
  }

  static Diagnosis diagnose(Snapshot cluster) {
    return Diagnosis.of(cluster, Rules.ALL);
  }

  /** Each finding as "severity rule". */
  public static List<String> heads(Diagnosis found) {
    return found.findings().stream().map(it -> it.severity() + " " + it.rule()).toList();
  }

  private static KeyHashes key(String text) {
    return KeyHashes.of(text.getBytes(UTF_8), false);
  }

  private static Map<Integer, Long> onEach(List<Integer> brokers, long bytes) {
    return brokers.stream().collect(Collectors.toMap(id -> id, id -> bytes));
  }
}
