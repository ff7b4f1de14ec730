package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Gauge;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.ConnectFailure;
import io.mqlab.kafka.admin.DiskGauges;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.doctor.KafkaDoctor;
import io.mqlab.kafka.doctor.rules.Overview;
import io.mqlab.kafka.doctor.rules.SkippedChecks;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;

/** Watches a cluster through the admin API and JMX, and gathers the {@link Snapshot}. */
public final class KafkaInspection implements Inspection {
  private static final Duration REACH_TIME = Duration.ofSeconds(7);
  private static final Duration CALL_TIME = Duration.ofSeconds(15);
  private static final Duration LOOK_TIME = Duration.ofSeconds(5);
  private static final Duration SAMPLE_TIME = Duration.ofSeconds(5);

  // Listing every replica is the dearest question, so it may take only a tenth of the time.
  private static final int REST_FOR_EACH_MOMENT_ASKING = 10;

  private final Admin admin;
  private final Map<String, Object> settings;
  private final boolean showKeys;
  private final ClusterDescriber describer;
  private final List<Node> brokers;
  private final Observed<Set<String>> names;
  private final Map<TopicPartition, Integer> leaders = new HashMap<>();
  private final Set<TopicPartition> ailingAtFirst = new HashSet<>();
  private final Map<TopicPartition, Long> starts;
  private final OffsetTracker tracker = new OffsetTracker();
  private final GroupWatch groups;
  private final JvmWatch watch;
  private final long origin = Clock.SYSTEM.nanos();
  private Map<Integer, Observed<Map<String, LogDirDescription>>> disks = Map.of();
  private Deadline nextDiskReading = Clock.SYSTEM.after(Duration.ZERO);

  public static KafkaInspection open(Map<String, Object> settings, Doctor.Request request) {
    settings.putIfAbsent("client.id", "mqlab-doctor");
    Admin admin = ClientErrors.construct(() -> Admin.create(settings));
    try {
      return new KafkaInspection(admin, settings, request);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  private KafkaInspection(Admin admin, Map<String, Object> settings, Doctor.Request request) {
    this.admin = admin;
    this.settings = settings;
    this.showKeys = request.showKeys();
    this.describer = new ClusterDescriber(admin);
    try {
      brokers = byId(AdminCalls.await(admin.describeCluster().nodes(), REACH_TIME));
    } catch (KafkaException e) {
      throw ConnectFailure.explain(settings, e);
    }
    names = describer.topicNames(inTime());
    for (TopicDescription topic :
        describer.describe(names.ifSeen().orElse(Set.of()), inTime()).values()) {
      for (TopicPartitionInfo part : topic.partitions()) {
        TopicPartition partition = new TopicPartition(topic.name(), part.partition());
        if (ClusterDescriber.leader(part) != TopicSnapshot.NO_LEADER) {
          leaders.put(partition, ClusterDescriber.leader(part));
        }
        if (!leaders.containsKey(partition) || part.isr().size() < part.replicas().size()) {
          ailingAtFirst.add(partition);
        }
      }
    }
    starts =
        AdminQuery.offsets(
            admin,
            leaders.keySet(),
            OffsetSpec.earliest(),
            IsolationLevel.READ_UNCOMMITTED,
            inTime());
    groups = new GroupWatch(admin, inTime());
    watch = new JvmWatch(request.scenario().cluster().jmx(), describer);
  }

  @Override
  public Map<String, Double> poll() {
    Map<String, Double> readings = new HashMap<>(watch.read());
    if (nextDiskReading.passed()) {
      long began = Clock.SYSTEM.nanos();
      disks = describer.disks(brokers, Clock.SYSTEM.after(LOOK_TIME));
      nextDiskReading =
          Clock.SYSTEM.after(
              Duration.ofNanos((Clock.SYSTEM.nanos() - began) * REST_FOR_EACH_MOMENT_ASKING));
    }
    disks.forEach(
        (id, folders) ->
            folders
                .ifSeen()
                .ifPresent(
                    it -> DiskGauges.put(Snapshot.BrokerNode.name(id), it.values(), readings)));
    readings.putAll(groups.poll(starts, this::seconds, LOOK_TIME));
    Map<TopicPartition, Long> ends =
        AdminQuery.offsets(
            admin,
            starts.keySet(),
            OffsetSpec.latest(),
            IsolationLevel.READ_UNCOMMITTED,
            Clock.SYSTEM.after(LOOK_TIME));
    // A topic that was deleted, or a leader that died, would hold up every later look.
    if (!ends.isEmpty()) {
      starts.keySet().retainAll(ends.keySet());
    }
    tracker
        .add(ends, seconds())
        .forEach(
            (partition, rate) ->
                readings.merge(
                    Gauge.MESSAGES_IN.of(
                        Snapshot.BrokerNode.name(
                            leaders.getOrDefault(partition, TopicSnapshot.NO_LEADER))),
                    rate,
                    Double::sum));
    return readings;
  }

  @Override
  public Diagnosis diagnose() {
    Snapshot cluster = snapshot();
    List<NotChecked> partly = new ArrayList<>();
    watch
        .gap(cluster.brokers().size())
        .ifPresent(
            reason ->
                Stream.of("cpu", "load-per-core", "memory", "connections")
                    .forEach(rule -> partly.add(new NotChecked(rule, reason))));
    unreadDisk().ifPresent(reason -> partly.add(new NotChecked("disk-space", reason)));
    return Diagnosis.of(cluster, KafkaDoctor.RULES)
        .and(
            new Diagnosis(
                List.of(),
                List.of(),
                partly,
                Map.of(),
                Overview.facts(cluster),
                Overview.heatMaps(cluster)));
  }

  @Override
  public String whyMissing(Gauge gauge) {
    return gauge == Gauge.DISK_SHARE
        ? unreadDisk().orElse("Brokers before 3.3 do not give the size of their disks.")
        : watch.gap(brokers.size()).orElse("The brokers' JVMs do not give it.");
  }

  private Snapshot snapshot() {
    // Only a broker's answer makes the list trustworthy, so a failure keeps the earlier one.
    List<Node> up =
        AdminQuery.maybe(admin.describeCluster().nodes(), inTime())
            .map(KafkaInspection::byId)
            .orElse(brokers);
    disks = describer.disks(up, inTime());
    ClusterState state = ClusterState.of(admin, names.ifSeen().orElse(Set.of()), CALL_TIME);
    Map<TopicPartition, Map<Integer, Long>> bytes = replicaBytes();
    MessageSampler sampler = new MessageSampler(settings, state.layout());
    List<TopicSnapshot> topics =
        sampler.sample(
            state.topics(tracker, ailingAtFirst, bytes), tracker.span(), showKeys, SAMPLE_TIME);
    Observed<List<GroupSnapshot>> seenGroups;
    try (BatchFetcher fetcher = sampler.open(SAMPLE_TIME)) {
      seenGroups =
          groups.finish(
              (partition, position) ->
                  sampler.unread(
                      fetcher, partition, position, state.starts().getOrDefault(partition, 0L)),
              inTime());
    }
    Observed<Integer> hidden = hiddenTopics(bytes.keySet(), state);
    // Without Describe on the cluster, brokers list only what the user may see, and do not say so.
    boolean mayBeHidden = hidden.ifSeen().isEmpty();
    List<String> unseenGroups = new ArrayList<>(groups.unseen());
    if (mayBeHidden) {
      unseenGroups.add("Groups that this user may not describe are not listed.");
    }
    return new Snapshot(
        new ToolCommands(
            String.valueOf(settings.get("bootstrap.servers")),
            up.stream().findFirst().flatMap(broker -> describer.version(broker.id(), inTime())),
            !"PLAINTEXT"
                .equalsIgnoreCase(
                    String.valueOf(settings.getOrDefault("security.protocol", "PLAINTEXT")))),
        tracker.span(),
        up.stream().map(this::broker).toList(),
        topics.isEmpty() && (names.ifSeen().isEmpty() || hidden.ifSeen().orElse(1) > 0)
            ? Observed.missing(
                SkippedChecks.reason(
                    names,
                    "No topic could be described. It takes the permission Describe on each."))
            : Observed.of(topics),
        hidden,
        seenGroups,
        unseenGroups);
  }

  private Map<TopicPartition, Map<Integer, Long>> replicaBytes() {
    Map<TopicPartition, Map<Integer, Long>> bytes = new HashMap<>();
    disks.forEach(
        (id, folders) -> {
          for (LogDirDescription folder : folders.ifSeen().orElse(Map.of()).values()) {
            folder
                .replicaInfos()
                .forEach(
                    (partition, replica) ->
                        bytes
                            .computeIfAbsent(partition, unused -> new HashMap<>())
                            .merge(id, replica.size(), Math::max));
          }
        });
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
      Set<String> atFirst = names.ifSeen().orElse(Set.of());
      describer
          .topicNames(inTime())
          .ifSeen()
          .ifPresent(
              now -> hidden.removeIf(topic -> now.contains(topic) != atFirst.contains(topic)));
    }
    return Observed.of(hidden.size());
  }

  private Optional<String> unreadDisk() {
    return disks.values().stream()
        .filter(it -> it.ifSeen().isEmpty())
        .map(it -> SkippedChecks.reason(it, ""))
        .findFirst();
  }

  private Snapshot.BrokerNode broker(Node node) {
    Collection<LogDirDescription> folders =
        Optional.ofNullable(disks.get(node.id()))
            .flatMap(Observed::ifSeen)
            .orElse(Map.of())
            .values();
    return new Snapshot.BrokerNode(
        node.id(),
        node.host(),
        node.rack(),
        !folders.isEmpty() && folders.stream().allMatch(LogDirDescription::isCordoned));
  }

  private static List<Node> byId(Collection<Node> nodes) {
    return nodes.stream().sorted(Comparator.comparingInt(Node::id)).toList();
  }

  private double seconds() {
    return (double) (Clock.SYSTEM.nanos() - origin) / 1e9;
  }

  private static Deadline inTime() {
    return Clock.SYSTEM.after(CALL_TIME);
  }

  @Override
  public void close() {
    watch.close();
    admin.close(Duration.ZERO);
  }
}
