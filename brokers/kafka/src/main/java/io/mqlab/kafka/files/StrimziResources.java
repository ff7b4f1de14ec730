package io.mqlab.kafka.files;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Version;
import io.mqlab.kafka.files.DescribedCluster.Count;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads Strimzi's {@code Kafka}, {@code KafkaNodePool} and {@code KafkaTopic} resources. */
final class StrimziResources {
  static final String UNUSED = "it is for Kubernetes or the operator";

  // A List has items, and an OpenShift Template has objects.
  private static final Pattern ITEM = Pattern.compile("^(?:(?:items|objects)?\\[\\d+]\\.)*");
  private static final Pattern IGNORED_BY_STRIMZI =
      Pattern.compile("controller\\.(?!socket\\.timeout|quorum\\.(election\\.|fetch\\.timeout)).*");

  /** One object's keys, by their paths within it. */
  private record Resource(Map<String, FileKey> keys, List<FileKey> all) {
    Optional<FileKey> key(String path) {
      return Optional.ofNullable(keys.get(path)).filter(it -> !it.value().isEmpty());
    }

    String text(String path) {
      return key(path).map(FileKey::value).orElse("");
    }

    /** A complaint about the whole resource. */
    BadInputException problem(String message) {
      return key("kind").orElseThrow().problem(message);
    }

    Count count(String path) {
      return Count.UNKNOWN.or(key(path));
    }

    boolean is(String kind) {
      if (!text("apiVersion").matches("(?i)kafka\\.strimzi\\.io/.*")) {
        return false;
      }
      // Left out as some other resource, a misspelt one would take its risks with it.
      if (!text("kind").equals(kind) && Names.resemblesAny(text("kind"), List.of(kind))) {
        throw problem("is not one of Strimzi's. Did you mean " + kind + "?");
      }
      return text("kind").equals(kind);
    }

    Map<String, FileKey> under(String path) {
      return FileKey.under(keys, path);
    }
  }

  private final DescribedCluster cluster;
  private final Set<List<String>> named = new HashSet<>();

  private StrimziResources(DescribedCluster cluster) {
    this.cluster = cluster;
  }

  static boolean are(List<FileKey> file) {
    return resources(file).stream()
        .anyMatch(it -> it.is("Kafka") || it.is("KafkaNodePool") || it.is("KafkaTopic"));
  }

  static void read(List<List<FileKey>> files, DescribedCluster cluster) {
    new StrimziResources(cluster)
        .read(files.stream().flatMap(it -> resources(it).stream()).toList());
  }

  /** What to call a key that is left out with all around it: {@code spec.kafka.listeners}. */
  static String part(String key) {
    return ITEM.matcher(key)
        .replaceFirst("")
        .replaceFirst("(?s)^((?:spec\\.(?:kafka\\.)?)?[^.\\[]*).*", "$1");
  }

  private static List<Resource> resources(List<FileKey> file) {
    Map<String, Resource> resources = new LinkedHashMap<>();
    for (FileKey key : file) {
      Matcher item = ITEM.matcher(key.key());
      String prefix = item.lookingAt() ? item.group() : "";
      Resource resource =
          resources.computeIfAbsent(
              key.document() + prefix,
              it -> new Resource(new LinkedHashMap<>(), new ArrayList<>()));
      String path = key.key().substring(prefix.length());
      if (resource.keys().put(path, key) != null && path.equals("kind")) {
        throw key.problem("is given twice. Put a line of '---' between resources.");
      }
      resource.all().add(key);
    }
    return List.copyOf(resources.values());
  }

  private void read(List<Resource> resources) {
    List<Resource> clusters = resources.stream().filter(it -> it.is("Kafka")).toList();
    if (clusters.size() + Math.min(1, cluster.keys.size()) > 1) {
      throw clusters
          .get(clusters.size() - 1)
          .problem("starts a second cluster. Give the files of one.");
    }
    String name = clusters.stream().findFirst().map(it -> it.text("metadata.name")).orElse("");
    List<Resource> pools = new ArrayList<>();
    for (Resource resource : resources) {
      Optional<FileKey> owner = resource.key("metadata.labels.strimzi.io/cluster");
      boolean part = resource.is("KafkaTopic") || resource.is("KafkaNodePool");
      if (part && owner.isPresent() && !name.isEmpty() && !owner.get().value().equals(name)) {
        throw owner
            .get()
            .problem("names another cluster than the Kafka resource. Give the files of one.");
      } else if (resource.is("KafkaTopic")) {
        topic(once(resource));
      } else if (resource.is("KafkaNodePool")) {
        pools.add(once(resource));
      } else if (!resource.is("Kafka")) {
        String kind = resource.text("kind").matches("\\w+") ? resource.text("kind") : "document";
        cluster.remarks.add(
            run -> run.leaveOut(resource.all(), key -> kind, "it does not describe the cluster"));
      }
    }
    clusters.forEach(it -> kafka(it, pools.isEmpty()));
    pools(pools);
    if (!resources.isEmpty() && clusters.isEmpty() && cluster.keys.isEmpty()) {
      note("No Kafka resource is given, so the brokers have Kafka's defaults.");
    }
  }

  /** Of two versions of a resource, the files do not show which is applied. */
  private Resource once(Resource resource) {
    if (!named.add(
        Stream.of("kind", "metadata.namespace", "metadata.name").map(resource::text).toList())) {
      throw resource.problem("repeats a resource of the same name.");
    }
    return resource;
  }

  private void kafka(Resource kafka, boolean withoutPools) {
    Map<String, FileKey> config = kafka.under("spec.kafka.config");
    config.forEach(
        (name, key) -> {
          if (IGNORED_BY_STRIMZI.matcher(name).matches()) {
            cluster.remarks.add(run -> run.leaveOut(key, "Strimzi ignores it"));
          } else {
            cluster.keys.put(key, name);
          }
        });
    cluster.brokerSettings.add(config);
    cluster.home = kafka.key("kind");
    cluster.prefix = "spec.kafka.config.";
    cluster.version = kafka.key("spec.kafka.version");
    if (!kafka.text("spec.kafka.version").matches("(\\d{1,3}\\.\\d{1,3}\\.\\d{1,3})?")) {
      throw cluster.version.orElseThrow().problem("must have three numbers, such as 3.9.2.");
    }
    String metadata = kafka.text("spec.kafka.metadataVersion");
    if (!metadata.isEmpty()
        && !Version.parse(metadata).equals(Version.parse(kafka.text("spec.kafka.version")))) {
      note(
          "metadataVersion is behind the release. mqlab's nodes have all its features, which may"
              + " make them safer than yours.");
    }
    if (!kafka.text("metadata.annotations.strimzi.io/kraft").equals("enabled")) {
      cluster.controllers = kafka.count("spec.zookeeper.replicas");
      cluster.zooKeeper = cluster.controllers.value() > 0;
    }
    if (withoutPools) {
      cluster.brokers = kafka.count("spec.kafka.replicas");
      cluster.brokersStated = cluster.brokers.value() > 0;
      storage(kafka, "spec.kafka.storage");
    }
    leaveOutTheRest(kafka);
  }

  private void pools(List<Resource> pools) {
    Count brokers = Count.UNKNOWN;
    Count controllers = Count.UNKNOWN;
    for (Resource pool : pools) {
      FileKey roles = pool.under("spec.roles").get("");
      if (roles == null
          || !roles.value().matches("((broker|controller),?){1,2}")
          || pool.key("spec.replicas").isEmpty()) {
        throw pool.problem(
            "KafkaNodePool needs spec.replicas, and spec.roles of broker or controller.");
      }
      Count nodes = pool.count("spec.replicas");
      if (roles.value().contains("broker")) {
        brokers = brokers.plus(nodes);
        storage(pool, "spec.storage");
      }
      if (roles.value().contains("controller")) {
        controllers = controllers.plus(nodes);
      }
      for (FileKey key : pool.all()) {
        if (part(key.key()).equals("spec.roles")) {
          String option = key.value().equals("broker") ? "run.nodes" : "run.controllers";
          cluster.remarks.add(run -> run.translate(key, option, null));
        }
      }
      leaveOutTheRest(pool);
    }
    if (brokers.value() > 0) {
      cluster.brokers = brokers;
      cluster.brokersStated = true;
    }
    if (controllers.value() > 0 && !controllers.equals(brokers)) {
      cluster.controllers = controllers;
    }
  }

  private void storage(Resource resource, String path) {
    for (Map.Entry<String, FileKey> entry : resource.under(path).entrySet()) {
      FileKey key = entry.getValue();
      if (entry.getKey().matches("(volumes\\[\\d+]\\.)?type") && key.value().equals("ephemeral")) {
        cluster.ephemeral.add(key);
        cluster.remarks.add(
            run -> run.override(key, "mqlab's nodes keep their data when they restart"));
        note("The storage is ephemeral. No run shows what a deleted pod loses.");
      }
    }
  }

  private void topic(Resource topic) {
    Map<String, FileKey> config = topic.under("spec.config");
    config.forEach(BrokerSetting::check);
    Count replicas = topic.count("spec.replicas");
    cluster.mostReplicas = Math.max(cluster.mostReplicas, replicas.value());
    cluster.topics.add(
        new DescribedCluster.Topic(
            topic.key("spec.topicName").map(FileKey::value).orElse(topic.text("metadata.name")),
            topic.count("spec.partitions"),
            replicas,
            config,
            topic.all()));
  }

  private void leaveOutTheRest(Resource resource) {
    cluster.remarks.add(run -> run.leaveOut(resource.all(), StrimziResources::part, UNUSED));
  }

  private void note(String sentence) {
    cluster.remarks.add(run -> run.note(sentence));
  }
}
