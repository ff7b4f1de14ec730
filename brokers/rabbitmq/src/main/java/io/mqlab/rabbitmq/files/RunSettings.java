package io.mqlab.rabbitmq.files;

import static io.mqlab.rabbitmq.files.DescribedCluster.MIRRORING;
import static io.mqlab.rabbitmq.files.DescribedCluster.MIRRORS;
import static io.mqlab.rabbitmq.files.DescribedCluster.QUORUM_SIZE;
import static io.mqlab.rabbitmq.files.DescribedCluster.STREAM_SIZE;
import static io.mqlab.rabbitmq.files.DescribedCluster.USUAL_NODES;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Version;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.files.Definitions.Queue;
import io.mqlab.rabbitmq.settings.QueueSetting;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;

/** What a run that stands for one queue makes of each key of the files. */
record RunSettings(DescribedCluster files, Queue queue, ClusterReading run) {
  void apply() {
    NodeConf conf = files.conf();
    List<FileKey> exported = files.exported();
    int nodes = conf.nodes();
    if (nodes == 0) {
      nodes =
          files.copies(queue) > 1 || run.given().verify()
              ? Math.max(USUAL_NODES, files.copies(queue))
              : 1;
      run.note("The files do not say how many nodes there are. Give --nodes.");
    }
    nodes = run.nodes(nodes, conf.peers());
    if (files.version().isPresent()) {
      Version series = files.version().get();
      run.note(
          ("The definitions are from RabbitMQ %s. mqlab starts the release that this machine"
                  + " offers, unless --broker-home names another.")
              .formatted(series));
      exported.stream()
          .filter(it -> it.key().matches("rabbit(mq)?_version"))
          .forEach(it -> run.override(it, "mqlab cannot fetch a chosen release"));
    }
    if (conf.all.isEmpty()) {
      run.note("No rabbitmq.conf is given, so the nodes have RabbitMQ's defaults.");
    }
    declare(conf);
    run.leaveOut(
        Stream.of(NodeConf.QUEUE_TYPE, NodeConf.GROUP_SIZE)
            .flatMap(it -> conf.key(it).stream())
            .toList(),
        it -> it,
        "this default does not reach the queue");
    conf.apply(nodes, !exported.isEmpty(), run);
    run.leaveOut(
        conf.all,
        it -> it,
        "mqlab passes on only the settings of queues, connections and resources");
    run.leaveOut(queue.item().keys().values(), it -> it, "the run has a queue of its own");
    for (Definitions.Item policy : queue.policies()) {
      policy.keys().entrySet().stream()
          .filter(it -> it.getKey().matches("(value\\.)?(pattern|priority|apply-to)"))
          .forEach(it -> run.translate(it.getValue(), "topic.policy", null));
      run.leaveOut(
          policy.keys().values().stream().filter(it -> it.key().contains(".definition.")).toList(),
          it -> it,
          "the other policy or an argument counts");
      run.leaveOut(policy.keys().values(), it -> it, "the run's policy has a name of its own");
    }
    run.leaveOut(
        exported.stream().filter(it -> it.key().matches("(exchanges|bindings)\\[.*")).toList(),
        RunSettings::part,
        "the run has a durable exchange of its own");
    run.leaveOut(exported, RunSettings::part, "the rest does not apply to this queue");
  }

  private void declare(NodeConf conf) {
    String type = queue.type().toString();
    queue.typeFrom().ifPresent(key -> run.apply(key, Scope.TOPIC, "x-queue-type", type));
    Optional<FileKey> declared = queue.item().key("name");
    run.byDefault(
        declared.or(() -> conf.all.stream().findFirst()),
        declared.isPresent()
            ? queue.item().path() + "arguments.x-queue-type"
            : (conf.all.isEmpty() ? "vhosts[].metadata." : "") + NodeConf.QUEUE_TYPE,
        Scope.TOPIC,
        "x-queue-type",
        type);
    // A flag may try the queue as another type, which the settings of this one would not suit.
    String typed = run.given().typed().get("topic.x-queue-type");
    QueueType inForce = EnumUtils.getEnumIgnoreCase(QueueType.class, typed, queue.type());
    for (String flag : List.of("durable", "auto_delete")) {
      FileKey key = queue.item().keys().get(flag);
      if (key != null && inForce == queue.type()) {
        run.apply(key, Scope.TOPIC, flag.replace('_', '-'), key.value());
      } else if (key != null) {
        run.override(key, "--set changes the queue's type");
      }
    }
    Map<String, FileKey> settings = new LinkedHashMap<>(queue.settings());
    Optional<FileKey> size = files.size(queue);
    if (queue.type() != QueueType.CLASSIC && size.isPresent()) {
      settings.values().remove(size.get());
      settings.put(queue.type() == QueueType.QUORUM ? QUORUM_SIZE : STREAM_SIZE, size.get());
    }
    settings.forEach((name, key) -> setting(name, key, inForce));
  }

  private void setting(String name, FileKey key, QueueType type) {
    List<QueueSetting> rules = QueueSetting.named(name).toList();
    boolean sizes = List.of(QUORUM_SIZE, STREAM_SIZE, MIRRORS, MIRRORING).contains(name);
    FileKey overflow =
        queue.settings().getOrDefault("x-overflow", queue.settings().get("policy.overflow"));
    if (name.matches(".*dead-letter-(exchange|routing-key)")) {
      run.override(key, "mqlab reads the dead letters, to tell them from loss");
    } else if (name.contains("deduplication")) {
      run.refuse(
          key,
          null,
          "it needs a plug-in that mqlab's nodes lack. Take it out, or choose another queue with"
              + " --like.");
    } else if (rules.isEmpty()) {
      run.leaveOut(key, "it is not a setting of RabbitMQ's own queues");
    } else if (rules.stream().noneMatch(it -> it.types().contains(type))
        || (name.startsWith("policy.ha-") && !files.isMirrored(queue))
        || (name.equals(MIRRORS) && DescribedCluster.mirroring(queue).equals("all"))
        || (key.value().equals("at-least-once")
            && (overflow == null || !overflow.value().equals("reject-publish")))) {
      run.leaveOut(key, "it has no effect on this " + type + " queue");
    } else if (sizes && run.given().typed().containsKey("replicas")) {
      run.override(key, "--replicas is given");
    } else if (DescribedCluster.mirroring(queue).equals("nodes") && sizes) {
      run.apply(
          key,
          Scope.TOPIC,
          name,
          name.equals(MIRRORING) ? "exactly" : Integer.toString(files.copies(queue)));
    } else {
      try {
        rules.get(0).form().read(key.value());
      } catch (BadInputException quotesTheValue) {
        throw key.problem("has a value that RabbitMQ does not take.");
      }
      run.apply(key, Scope.TOPIC, name, key.value());
    }
  }

  private static String part(String key) {
    return key.replaceFirst("(?s)[.\\[].*", "");
  }
}
