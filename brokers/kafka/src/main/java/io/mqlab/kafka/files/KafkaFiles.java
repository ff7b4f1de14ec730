package io.mqlab.kafka.files;

import static io.mqlab.kafka.files.DescribedCluster.AUTO_CREATE;
import static io.mqlab.kafka.files.DescribedCluster.MIN_ISR;
import static io.mqlab.kafka.files.DescribedCluster.OFFSETS;
import static io.mqlab.kafka.files.DescribedCluster.REPLICAS;
import static io.mqlab.kafka.files.DescribedCluster.UNCLEAN;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.kafka.doctor.rules.FileRules;
import io.mqlab.kafka.files.DescribedCluster.Count;
import io.mqlab.kafka.files.DescribedCluster.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Kafka's {@code server.properties} and Strimzi's resources, as a run and as a diagnosis. */
public final class KafkaFiles implements ClusterFiles {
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
    return new Risks(described).cluster();
  }

  /** The topics that a run can stand for, and what each risks. */
  private record Risks(DescribedCluster files) {
    Cluster cluster() {
      List<Topic> topics = new ArrayList<>(files.topics);
      if (topics.isEmpty() || !files.settings().value(AUTO_CREATE).equalsIgnoreCase("false")) {
        topics.add(Topic.usual("(default)", Count.UNKNOWN));
      }
      // The cluster's other defaults hold for a topic that is created with replicas of its own.
      if (files.topics.isEmpty()
          && files.number(REPLICAS) == 1
          && (files.brokers() > 1 || Boolean.parseBoolean(files.settings().value(UNCLEAN)))) {
        topics.add(Topic.usual("(replicated)", new Count(files.brokers() == 2 ? 2 : 3, List.of())));
      }
      List<FileRules.Declared> all = new ArrayList<>(topics.stream().map(this::declared).toList());
      all.add(
          declared(Topic.usual("__consumer_offsets", new Count(files.number(OFFSETS), List.of()))));
      Diagnosis whole =
          FileRules.diagnose(files.brokers(), files.version(), all)
              .and(FileRules.storage(files.ephemeral))
              .withCount("brokers", files::brokers);
      return new Cluster("topic", topics.stream().map(this::subject).toList(), whole);
    }

    private Subject subject(Topic topic) {
      FileRules.Declared declared = declared(topic);
      Diagnosis own = FileRules.check(files.brokers(), declared);
      boolean alone = Integer.parseInt(files.setting(topic, MIN_ISR)) == 1;
      List<String> unclean =
          withoutFollowers(
              (alone ? "at 2s kill the followers" : "at 2s kill the follower")
                  + ", after 8s kill the others, then heal the others, after 12s heal");
      List<Risk> risks =
          List.of(
              new Risk(
                  "single-replica",
                  Risk.timeline("at 4s crash the leader for 1s"),
                  safeReplicas(topic)),
              new Risk("unclean-election", unclean, safeValues(topic, UNCLEAN, "true", "false")),
              new Risk(
                  "min-insync-replicas",
                  Boolean.parseBoolean(files.setting(topic, UNCLEAN))
                      ? unclean
                      : withoutFollowers(
                          "at 0s kill the followers, at 12s crash the others for 1s, after 8s"
                              + " heal"),
                  safeValues(topic, MIN_ISR, "1", "2")));
      return new Subject(
          topic.name(),
          !files.topics.isEmpty() && topic.keys().isEmpty(),
          own,
          risks,
          Integer.parseInt(files.setting(topic, MIN_ISR)) + declared.replicas() / 100.0,
          run -> new RunSettings(files, topic, run).apply());
    }

    /** The topic's own setting and the cluster's, where they are not safe. */
    private Map<String, String> safeValues(Topic topic, String name, String unsafe, String safe) {
      Map<String, String> values = new HashMap<>();
      topic
          .value(name)
          .filter(unsafe::equalsIgnoreCase)
          .ifPresent(it -> values.put("topic." + name, safe));
      if (files.settings().value(name).equalsIgnoreCase(unsafe)) {
        values.put("broker." + name, safe);
      }
      return values;
    }

    private Map<String, String> safeReplicas(Topic topic) {
      Map<String, String> values = new HashMap<>(safeValues(topic, OFFSETS, "1", "3"));
      values.putAll(safeValues(topic, REPLICAS, "1", "3"));
      if (files.replicas(topic).value() == 1) {
        values.put("run.replicas", "3");
      }
      return values;
    }

    /** Killing most of the brokers must leave a controller to shrink the in-sync set. */
    private List<String> withoutFollowers(String steps) {
      List<String> apart =
          files.controllers.value() > 0 ? List.of() : List.of("--controllers", "1");
      return Stream.concat(apart.stream(), Risk.timeline(steps).stream()).toList();
    }

    private FileRules.Declared declared(Topic topic) {
      return new FileRules.Declared(
          topic.name(),
          files.replicas(topic).value(),
          Map.of(MIN_ISR, files.setting(topic, MIN_ISR), UNCLEAN, files.setting(topic, UNCLEAN)));
    }
  }
}
