package io.mqlab.kafka.files;

import static io.mqlab.kafka.files.DescribedCluster.AUTO_CREATE;
import static io.mqlab.kafka.files.DescribedCluster.MIN_ISR;
import static io.mqlab.kafka.files.DescribedCluster.REPLICAS;
import static io.mqlab.kafka.files.DescribedCluster.UNCLEAN;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scope;
import io.mqlab.kafka.files.DescribedCluster.Count;
import io.mqlab.kafka.files.DescribedCluster.Topic;
import io.mqlab.kafka.settings.ServerSettings;
import io.mqlab.kafka.settings.SettingRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a run that stands for one topic makes of each key of the files. */
record RunSettings(DescribedCluster files, Topic topic, ClusterReading run) {
  private static final String LAST_WITH_ZOOKEEPER = "3.9.2";
  private static final String KRAFT =
      "This cluster uses ZooKeeper. mqlab starts KRaft, with a controller for each ZooKeeper node.";

  // With more copies than brokers, no group or transaction could start.
  private static final String OF_OWN_TOPICS =
      "(offsets\\.topic|transaction\\.state\\.log)\\.(replication\\.factor|min\\.isr)";
  private static final int MOST_CONTROLLERS = 5;

  void apply() {
    if (files.zooKeeper) {
      run.note(KRAFT);
    }
    release();
    Count replicas = files.replicas(topic);
    int nodes = run.nodes(Math.max(files.brokers(), replicas.value()), files.brokers.from());
    if (!files.brokersStated) {
      run.note(
          "The files imply at least %s. Give --nodes if there are more."
              .formatted(Words.count(files.brokers(), "broker")));
    }
    run.option(
        "controllers",
        Math.min(MOST_CONTROLLERS, files.controllers.value()),
        files.controllers.from());
    run.option("replicas", replicas.value(), replicas.from());
    topic
        .partitions()
        .or(files.settings().key("num.partitions"))
        .ifKnown(it -> run.option("partitions", it.value(), it.from()));
    String policy =
        topic.value("cleanup.policy").orElse(files.settings().value("log.cleanup.policy"));
    // A compacted topic takes no message without a key.
    if (run.given().typed().getOrDefault("workload", "queue").equals("queue")
        && policy.contains("compact")) {
      run.option("keys", 1000, List.of());
    }
    topic.config().forEach(this::topicSetting);
    files.keys.forEach((key, name) -> brokerSetting(name, key, nodes));
    for (String name : List.of(MIN_ISR, UNCLEAN, REPLICAS, AUTO_CREATE)) {
      run.byDefault(
          files.home, files.prefix + name, Scope.BROKER, name, files.settings().value(name));
    }
    run.leaveOut(topic.keys(), StrimziResources::part, StrimziResources.UNUSED);
    for (Topic other : files.topics) {
      run.leaveOut(
          other.keys(), key -> "KafkaTopic " + other.name(), "the run stands for another topic");
    }
    files.remarks.forEach(remark -> remark.accept(run));
  }

  private void release() {
    if (files.version.isEmpty()) {
      if (files.zooKeeper) {
        run.option("broker-version", LAST_WITH_ZOOKEEPER, List.of());
      }
      run.note("The files name no release. Give yours with --broker-version.");
    } else if (tooOld() && !run.given().typed().containsKey("broker-version")) {
      run.refuse(
          files.version.get(),
          null,
          "mqlab starts Kafka from 3.3 on. To test these settings on a later release, give"
              + " --broker-version "
              + LAST_WITH_ZOOKEEPER
              + ".");
    } else {
      run.option("broker-version", files.version.get().value(), List.of(files.version.get()));
    }
  }

  private void topicSetting(String name, FileKey key) {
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

  private void brokerSetting(String name, FileKey key, int nodes) {
    Optional<FileKey> finer =
        BrokerSetting.finerThan(name).flatMap(it -> files.settings().key(it).stream()).findFirst();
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
      files.settings().apply(name, key, run);
      if (ofTopic != null) {
        run.override(key, "on the run's topic, " + ofTopic.place() + " takes its place");
      }
    }
  }

  private boolean tooOld() {
    return files.version().filter(it -> !it.atLeast(3, 3)).isPresent();
  }
}
