package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.DiskGauges;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.doctor.inspect.Snapshot.BrokerNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/** Watches a cluster through the admin API and JMX, and gathers the {@link Snapshot}. */
public final class KafkaInspection implements Inspection {
  private static final Duration REACH_TIME = Duration.ofSeconds(7);
  private static final Duration CALL_TIME = Duration.ofSeconds(15);
  private static final Duration ATTEMPT_TIME = Duration.ofSeconds(4);
  private static final Duration POLL_TIME = Duration.ofSeconds(5);
  private static final Duration SAMPLE_TIME = Duration.ofSeconds(5);

  // Listing every replica is the dearest question, so it may take only a tenth of the time.
  private static final int DISK_PAUSE_FACTOR = 10;

  private final Admin admin;
  private final Map<String, Object> settings;
  private final boolean showKeys;
  private final Function<Snapshot, Diagnosis> rules;
  private final ClusterDescriber describer;
  private final List<Node> brokers;
  private final Observed<Set<String>> names;
  private final Map<TopicPartition, Integer> leaders = new HashMap<>();
  private final Set<TopicPartition> unhealthyAtFirst = new HashSet<>();
  private final Map<TopicPartition, Long> starts;
  private final OffsetTracker tracker = new OffsetTracker();
  private final GroupWatch groups;
  private final JvmWatch jvms;
  private final long origin = Clock.SYSTEM.nanos();
  private Map<Integer, Observed<Map<String, LogDirDescription>>> disks = Map.of();
  private Deadline nextDiskReading = Clock.SYSTEM.after(Duration.ZERO);

  public static KafkaInspection open(
      Map<String, Object> settings, Doctor.Request request, Function<Snapshot, Diagnosis> rules) {
    settings.putIfAbsent("client.id", "mqlab-doctor");
    Admin admin = ClientErrors.construct(() -> Admin.create(settings));
    try {
      return new KafkaInspection(admin, settings, request, rules);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  private KafkaInspection(
      Admin admin,
      Map<String, Object> settings,
      Doctor.Request request,
      Function<Snapshot, Diagnosis> rules) {
    this.admin = admin;
    this.settings = settings;
    this.rules = rules;
    this.showKeys = request.showKeys();
    this.describer = new ClusterDescriber(admin);
    brokers = byId(AdminCalls.reach(admin, settings, REACH_TIME));
    names = describer.topicNames(deadline());
    var layout = describer.describe(names.orElse(Set.of()), deadline());
    RunTopics.byPartition(layout)
        .forEach(
            (partition, part) -> {
              if (ClusterDescriber.leader(part) != TopicSnapshot.NO_LEADER) {
                leaders.put(partition, ClusterDescriber.leader(part));
              }
              if (!leaders.containsKey(partition) || part.isr().size() < part.replicas().size()) {
                unhealthyAtFirst.add(partition);
              }
            });
    starts = describer.starts(leaders.keySet(), CALL_TIME);
    groups = new GroupWatch(admin, deadline());
    jvms = new JvmWatch(request.scenario().cluster().jmx(), describer);
  }

  @Override
  public Map<String, Double> poll() {
    Map<String, Double> readings = new HashMap<>(jvms.read());
    if (nextDiskReading.passed()) {
      long began = Clock.SYSTEM.nanos();
      disks = describer.disks(brokers, Clock.SYSTEM.after(POLL_TIME));
      nextDiskReading =
          Clock.SYSTEM.after(Duration.ofNanos((Clock.SYSTEM.nanos() - began) * DISK_PAUSE_FACTOR));
    }
    for (var disk : disks.entrySet()) {
      String broker = BrokerNode.name(disk.getKey());
      disk.getValue().ifSeen().ifPresent(it -> DiskGauges.put(broker, it.values(), readings));
    }
    var committed = groups.readCommits(POLL_TIME);
    Set<TopicPartition> read = new HashSet<>();
    committed.values().forEach(offsets -> read.addAll(offsets.keySet()));
    read.retainAll(starts.keySet());
    Map<TopicPartition, Long> stableEnds = describer.stableEnds(read, POLL_TIME);
    Map<TopicPartition, Long> ends = describer.ends(starts.keySet(), POLL_TIME);
    readings.putAll(groups.add(committed, starts, stableEnds, ends, seconds()));
    // A topic that was deleted, or a leader that died, would hold up every later poll.
    if (!ends.isEmpty()) {
      starts.keySet().retainAll(ends.keySet());
    }
    for (var rate : tracker.add(ends, seconds()).entrySet()) {
      String leader = BrokerNode.name(leaders.getOrDefault(rate.getKey(), TopicSnapshot.NO_LEADER));
      readings.merge(Gauge.MESSAGES_IN.of(leader), rate.getValue(), Double::sum);
    }
    return readings;
  }

  @Override
  public Diagnosis diagnose() {
    Snapshot cluster = snapshot();
    Diagnosis found = rules.apply(cluster);
    Optional<String> unreadJvm = jvms.gap(cluster.brokers().size());
    Stream<String> overJmx = Stream.of("cpu", "load-per-core", "memory", "connections");
    Diagnosis withJvms = unreadJvm.map(it -> found.withUnchecked(overJmx, it)).orElse(found);
    return unreadDisk()
        .map(it -> withJvms.withUnchecked(Stream.of("disk-space"), it))
        .orElse(withJvms);
  }

  @Override
  public String whyMissing(Gauge gauge) {
    return gauge == Gauge.DISK_SHARE
        ? unreadDisk().orElse("Brokers before 3.3 do not give the size of their disks.")
        : jvms.gap(brokers.size()).orElse("The brokers' JVMs do not give it.");
  }

  private Snapshot snapshot() {
    // One broker may be frozen, so each attempt is short.
    var soon = new DescribeClusterOptions().timeoutMs((int) ATTEMPT_TIME.toMillis());
    List<Node> up =
        AdminCalls.retry(() -> admin.describeCluster(soon).nodes(), deadline())
            .map(KafkaInspection::byId)
            .orElseThrow(
                () -> new CannotRunException("the cluster stopped answering during the watch."));
    disks = describer.disks(up, deadline());
    ClusterState state = ClusterState.of(admin, names.orElse(Set.of()), CALL_TIME);
    Map<TopicPartition, Map<Integer, Long>> bytes = replicaBytes();
    List<TopicSnapshot> topics = state.topics(tracker, unhealthyAtFirst, bytes);
    try (MessageSampler sampler = new MessageSampler(settings, state.layout(), SAMPLE_TIME)) {
      topics = sampler.sample(topics, tracker.span(), showKeys);
    }
    Observed<List<GroupSnapshot>> seenGroups;
    try (MessageSampler sampler = new MessageSampler(settings, state.layout(), SAMPLE_TIME)) {
      seenGroups =
          groups.finish(
              (partition, position) ->
                  sampler.unread(partition, position, state.starts().getOrDefault(partition, 0L)),
              deadline());
    }
    Observed<Integer> hidden = hiddenTopics(bytes.keySet(), state);
    // Without Describe on the cluster, brokers list only what the user may see, and do not say so.
    List<String> unseenGroups = new ArrayList<>(groups.unseen());
    if (hidden.isMissing()) {
      unseenGroups.add("Groups that this user may not describe are not listed.");
    }
    Object protocol = settings.getOrDefault("security.protocol", "PLAINTEXT");
    ToolCommands tools =
        new ToolCommands(
            String.valueOf(settings.get("bootstrap.servers")),
            up.stream().findFirst().flatMap(broker -> describer.version(broker.id(), deadline())),
            !"PLAINTEXT".equalsIgnoreCase(String.valueOf(protocol)));
    String whyNoTopics =
        names.isMissing()
            ? names.reason()
            : "No topic could be described. It takes the permission Describe on each.";
    boolean unseen = topics.isEmpty() && (names.isMissing() || hidden.orElse(1) > 0);
    Observed<List<TopicSnapshot>> seenTopics =
        unseen ? Observed.missing(whyNoTopics) : Observed.of(topics);
    List<BrokerNode> nodes = up.stream().map(this::broker).toList();
    return new Snapshot(
        tools,
        tracker.span(),
        nodes,
        Absences.of(admin, brokers, up, silentBrokers(), deadline()),
        seenTopics,
        hidden,
        seenGroups,
        unseenGroups,
        describer.features(deadline()));
  }

  private Map<TopicPartition, Map<Integer, Long>> replicaBytes() {
    Map<TopicPartition, Map<Integer, Long>> bytes = new HashMap<>();
    for (int broker : disks.keySet()) {
      for (LogDirDescription folder : folders(broker)) {
        for (var replica : folder.replicaInfos().entrySet()) {
          bytes
              .computeIfAbsent(replica.getKey(), unused -> new HashMap<>())
              .merge(broker, replica.getValue().size(), Math::max);
        }
      }
    }
    return bytes;
  }

  /** Topics that were made or deleted during the watch are not hidden. */
  private Observed<Integer> hiddenTopics(Set<TopicPartition> onDisk, ClusterState state) {
    Optional<String> unread = unreadDisk();
    if (unread.isPresent()) {
      return Observed.missing(unread.get());
    }
    Set<String> hidden =
        onDisk.stream().map(TopicPartition::topic).collect(Collectors.toCollection(HashSet::new));
    hidden.removeIf(topic -> ClusterDescriber.internal(topic) || state.layout().containsKey(topic));
    if (!hidden.isEmpty()) {
      Set<String> atFirst = names.orElse(Set.of());
      Set<String> now = describer.topicNames(deadline()).orElse(atFirst);
      hidden.removeIf(topic -> now.contains(topic) != atFirst.contains(topic));
    }
    return Observed.of(hidden.size());
  }

  private List<Integer> silentBrokers() {
    return disks.entrySet().stream()
        .filter(it -> it.getValue().reason().endsWith(AdminQuery.LATE))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Optional<String> unreadDisk() {
    return disks.values().stream().filter(Observed::isMissing).map(Observed::reason).findFirst();
  }

  private Collection<LogDirDescription> folders(int broker) {
    return disks.getOrDefault(broker, Observed.of(Map.of())).orElse(Map.of()).values();
  }

  private BrokerNode broker(Node node) {
    Collection<LogDirDescription> folders = folders(node.id());
    boolean cordoned =
        !folders.isEmpty() && folders.stream().allMatch(LogDirDescription::isCordoned);
    return new BrokerNode(node.id(), node.host(), node.rack(), cordoned);
  }

  private static List<Node> byId(Collection<Node> nodes) {
    return nodes.stream().sorted(Comparator.comparingInt(Node::id)).toList();
  }

  private double seconds() {
    return (double) (Clock.SYSTEM.nanos() - origin) / 1e9;
  }

  private static Deadline deadline() {
    return Clock.SYSTEM.after(CALL_TIME);
  }

  @Override
  public void close() {
    jvms.close();
    admin.close(Duration.ZERO);
  }
}
