package io.mqlab.kafka.files;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.NodeSettings;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scope;
import io.mqlab.kafka.doctor.rules.FileRules;
import io.mqlab.kafka.files.DescribedCluster.Count;
import io.mqlab.kafka.files.DescribedCluster.Topic;
import io.mqlab.kafka.settings.ServerSettings;
import io.mqlab.kafka.settings.SettingRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Kafka's {@code server.properties} and Strimzi's resources, as a run and as a diagnosis. */
public final class KafkaFiles implements ClusterFiles {
  private static final String MIN_ISR = "min.insync.replicas";
  private static final String UNCLEAN = "unclean.leader.election.enable";
  private static final String REPLICAS = "default.replication.factor";
  private static final String OFFSETS = "offsets.topic.replication.factor";
  private static final String AUTO_CREATE = "auto.create.topics.enable";
  // With more copies than brokers, no group or transaction could start.
  private static final String OF_OWN_TOPICS =
      "(offsets\\.topic|transaction\\.state\\.log)\\.(replication\\.factor|min\\.isr)";
  private static final int MOST_CONTROLLERS = 5;
  private static final Map<String, NodeSettings.Default> DEFAULTS =
      Map.of(
          MIN_ISR,
          new NodeSettings.Default("1", true),
          UNCLEAN,
          new NodeSettings.Default("false", false),
          REPLICAS,
          new NodeSettings.Default("1", true),
          AUTO_CREATE,
          new NodeSettings.Default("true", false),
          OFFSETS,
          new NodeSettings.Default("3", true),
          "log.flush.interval.messages",
          new NodeSettings.Default("9223372036854775807", false));

  @Override
  public Optional<String> format(List<FileKey> file) {
    return StrimziResources.are(file)
        ? Optional.of("Strimzi's Kafka resources")
        : Optional.of("Kafka's server.properties").filter(it -> ServerProperties.are(file));
  }

  @Override
  public Cluster read(List<List<FileKey>> files) {
    DescribedCluster described = new DescribedCluster();
    ServerProperties.read(
        files.stream().filter(it -> !StrimziResources.are(it)).toList(), described);
    StrimziResources.read(files.stream().filter(StrimziResources::are).toList(), described);
    described.keys.forEach((key, name) -> BrokerSetting.check(name, key));
    return new Whole(
            described,
            NodeSettings.of(described.brokerSettings, described.controllerSettings, DEFAULTS))
        .cluster();
  }

  private record Whole(DescribedCluster files, NodeSettings settings) {
    Cluster cluster() {
      List<Topic> topics = new ArrayList<>(files.topics);
      if (topics.isEmpty() || !settings.value(AUTO_CREATE).equalsIgnoreCase("false")) {
        topics.add(Topic.usual("(default)", Count.UNKNOWN));
      }
      // The cluster's other defaults hold for a topic that is created with replicas of its own.
      if (files.topics.isEmpty()
          && number(REPLICAS) == 1
          && (brokers() > 1 || Boolean.parseBoolean(settings.value(UNCLEAN)))) {
        topics.add(Topic.usual("(replicated)", new Count(brokers() == 2 ? 2 : 3, List.of())));
      }
      List<FileRules.Declared> all = new ArrayList<>(topics.stream().map(this::declared).toList());
      all.add(declared(Topic.usual("__consumer_offsets", new Count(number(OFFSETS), List.of()))));
      Diagnosis whole =
          FileRules.diagnose(brokers(), version(), all)
              .and(FileRules.storage(files.ephemeral))
              .showing(Map.of("brokers", Words.count(brokers())), List.of());
      return new Cluster("topic", topics.stream().map(this::subject).toList(), whole);
    }

    private Subject subject(Topic topic) {
      FileRules.Declared declared = declared(topic);
      Diagnosis own = FileRules.check(brokers(), declared);
      boolean alone = Integer.parseInt(setting(topic, MIN_ISR)) == 1;
      List<String> unclean =
          withoutFollowers(
              (alone ? "at 2s kill the followers" : "at 2s kill the follower")
                  + ", after 8s kill the others, then heal the others, after 12s heal");
      List<Risk> risks =
          List.of(
              new Risk(
                  "single-replica", timeline("at 4s crash the leader for 1s"), mendReplicas(topic)),
              new Risk("unclean-election", unclean, mend(topic, UNCLEAN, "true", "false")),
              new Risk(
                  "min-insync-replicas",
                  Boolean.parseBoolean(setting(topic, UNCLEAN))
                      ? unclean
                      : withoutFollowers(
                          "at 0s kill the followers, at 12s crash the others for 1s, after 8s"
                              + " heal"),
                  mend(topic, MIN_ISR, "1", "2")));
      return new Subject(
          topic.name(),
          !files.topics.isEmpty() && topic.keys().isEmpty(),
          own,
          risks,
          Integer.parseInt(setting(topic, MIN_ISR)) + declared.replicas() / 100.0,
          run -> start(topic, run));
    }

    /** The topic's own setting and the cluster's, where they are not safe. */
    private Map<String, String> mend(Topic topic, String name, String unsafe, String safe) {
      Map<String, String> mend = new HashMap<>();
      topic
          .value(name)
          .filter(unsafe::equalsIgnoreCase)
          .ifPresent(it -> mend.put("topic." + name, safe));
      if (settings.value(name).equalsIgnoreCase(unsafe)) {
        mend.put("broker." + name, safe);
      }
      return mend;
    }

    private Map<String, String> mendReplicas(Topic topic) {
      Map<String, String> mend = new HashMap<>(mend(topic, OFFSETS, "1", "3"));
      mend.putAll(mend(topic, REPLICAS, "1", "3"));
      if (replicas(topic).value() == 1) {
        mend.put("run.replicas", "3");
      }
      return mend;
    }

    private static List<String> timeline(String steps) {
      return List.of("--duration", "1s", "--timeline", steps);
    }

    /** Killing most of the brokers must leave a controller to shrink the in-sync set. */
    private List<String> withoutFollowers(String steps) {
      List<String> apart =
          files.controllers.value() > 0 ? List.of() : List.of("--controllers", "1");
      return Stream.concat(apart.stream(), timeline(steps).stream()).toList();
    }

    private FileRules.Declared declared(Topic topic) {
      return new FileRules.Declared(
          topic.name(),
          replicas(topic).value(),
          Map.of(MIN_ISR, setting(topic, MIN_ISR), UNCLEAN, setting(topic, UNCLEAN)));
    }

    private void start(Topic topic, ClusterReading run) {
      if (files.zooKeeper) {
        run.note(DescribedCluster.KRAFT);
      }
      release(run);
      Count replicas = replicas(topic);
      int nodes = run.nodes(Math.max(brokers(), replicas.value()), files.brokers.from());
      if (!files.brokersStated) {
        run.note(
            "The files imply at least "
                + Words.count(brokers(), "broker")
                + ". Give --nodes if there are more.");
      }
      run.option(
          "controllers",
          Math.min(MOST_CONTROLLERS, files.controllers.value()),
          files.controllers.from());
      run.option("replicas", replicas.value(), replicas.from());
      topic
          .partitions()
          .or(settings.key("num.partitions"))
          .ifKnown(it -> run.option("partitions", it.value(), it.from()));
      // A compacted topic takes no message without a key.
      if (run.given().typed().getOrDefault("workload", "queue").equals("queue")
          && topic
              .value("cleanup.policy")
              .orElse(settings.value("log.cleanup.policy"))
              .contains("compact")) {
        run.option("keys", 1000, List.of());
      }
      topic.config().forEach((name, key) -> topicSetting(name, key, run));
      files.keys.forEach((key, name) -> brokerSetting(name, key, topic, nodes, run));
      for (String name : List.of(MIN_ISR, UNCLEAN, REPLICAS, AUTO_CREATE)) {
        run.byDefault(files.home, files.prefix + name, Scope.BROKER, name, settings.value(name));
      }
      run.leaveOut(topic.keys(), StrimziResources::part, StrimziResources.UNUSED);
      for (Topic other : files.topics) {
        run.leaveOut(
            other.keys(), key -> "KafkaTopic " + other.name(), "the run stands for another topic");
      }
      files.remarks.forEach(remark -> remark.accept(run));
    }

    private void release(ClusterReading run) {
      if (files.version.isEmpty()) {
        if (files.zooKeeper) {
          run.option("broker-version", DescribedCluster.LAST_WITH_ZOOKEEPER, List.of());
        }
        run.note("The files name no release. Give yours with --broker-version.");
      } else if (tooOld() && !run.given().typed().containsKey("broker-version")) {
        run.refuse(
            files.version.get(),
            null,
            "mqlab starts Kafka from 3.3 on. To test these settings on a later release, give"
                + " --broker-version "
                + DescribedCluster.LAST_WITH_ZOOKEEPER
                + ".");
      } else {
        run.option("broker-version", files.version.get().value(), List.of(files.version.get()));
      }
    }

    private void topicSetting(String name, FileKey key, ClusterReading run) {
      Set<String> known = SettingRules.topicSettingNames();
      if (name.matches("remote\\..*|local\\.retention\\..*|.*throttled\\.replicas")) {
        run.leaveOut(key, "mqlab's nodes have no remote storage and no reassignments");
      } else if (!known.contains(name)
          || name.matches("message\\.(format|downconversion|timestamp\\.difference).*")) {
        run.leaveOut(key, BrokerSetting.whyUnknown(name, known));
      } else if (!key.value().matches("[\\w.,+ -]+")) {
        run.refuse(key, "topic." + name, "its value is not a plain word or number.");
      } else {
        run.apply(key, Scope.TOPIC, name, key.value());
      }
    }

    private void brokerSetting(
        String name, FileKey key, Topic topic, int nodes, ClusterReading run) {
      Optional<FileKey> finer =
          BrokerSetting.finerThan(name).flatMap(it -> settings.key(it).stream()).findFirst();
      FileKey ofTopic = topic.config().get(BrokerSetting.topicName(name));
      if (!BrokerSetting.names().contains(name)) {
        BrokerSetting.leaveOut(name, key, run);
      } else if (BrokerSetting.isReference(key)) {
        run.leaveOut(key, "its value is filled in elsewhere");
      } else if (ServerSettings.decides(name, run.given().timeouts(), run.given().verify())) {
        run.override(key, "mqlab shortens time-outs and buffers in verify; see --timeouts stock");
      } else if (name.matches(OF_OWN_TOPICS) && Integer.parseInt(key.value()) > nodes) {
        run.override(key, "the run has only " + Words.count(nodes, "broker"));
      } else if (finer.isPresent()) {
        run.override(key, finer.get().place() + " takes its place");
      } else {
        settings.apply(name, key, run);
        if (ofTopic != null) {
          run.override(key, "on the run's topic, " + ofTopic.place() + " takes its place");
        }
      }
    }

    private Count replicas(Topic topic) {
      Count stated = topic.replicas().or(settings.key(REPLICAS));
      return stated.value() > 0 ? stated : new Count(1, List.of());
    }

    /** Unless the files count them, there are enough for every replication factor. */
    private int brokers() {
      return files.brokersStated
          ? files.brokers.value()
          : Stream.of(
                  files.brokers.value(),
                  number(REPLICAS),
                  number(OFFSETS),
                  files.mostReplicas,
                  Count.UNKNOWN
                      .or(settings.key("transaction.state.log.replication.factor"))
                      .value())
              .reduce(1, Math::max);
    }

    private String setting(Topic topic, String name) {
      return topic.value(name).orElse(settings.value(name));
    }

    private int number(String name) {
      return Integer.parseInt(settings.value(name));
    }

    private Optional<Version> version() {
      return files.version.flatMap(it -> Version.parse(it.value()));
    }

    private boolean tooOld() {
      return version().filter(it -> !it.atLeast(3, 3)).isPresent();
    }
  }
}
