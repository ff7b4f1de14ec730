package io.mqlab.rabbitmq.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Version;
import io.mqlab.rabbitmq.admin.ManagementApi;
import io.mqlab.rabbitmq.doctor.rules.FileRules;
import io.mqlab.rabbitmq.files.Definitions.Queue;
import io.mqlab.rabbitmq.settings.QueueSetting;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the user's files say of a cluster.
 *
 * @param exported the keys of the definitions
 */
record DescribedCluster(NodeConf conf, Definitions definitions, List<FileKey> exported) {
  static final String MIRRORING = "policy.ha-mode";
  static final String MIRRORS = "policy.ha-params";
  static final String QUORUM_SIZE = "x-quorum-initial-group-size";
  static final String STREAM_SIZE = "x-initial-cluster-size";
  static final int USUAL_NODES = 3;

  /** As the management API would list it. */
  JsonNode listed(Queue queue) {
    ObjectNode listed =
        ManagementApi.JSON
            .createObjectNode()
            .put("vhost", queue.vhost())
            .put("name", queue.name())
            .put("type", queue.type().toString())
            .put("durable", queue.item().flag("durable", true))
            .put("auto_delete", queue.item().flag("auto_delete", false))
            .put(FileRules.COPIES, copies(queue));
    ObjectNode arguments = listed.putObject("arguments");
    ObjectNode policy = listed.putObject("effective_policy_definition");
    for (Map.Entry<String, FileKey> setting : queue.settings().entrySet()) {
      ObjectNode owner = setting.getKey().startsWith(QueueSetting.POLICY) ? policy : arguments;
      owner.put(setting.getKey().replaceFirst("^policy\\.", ""), setting.getValue().value());
    }
    return listed;
  }

  boolean isMirrored(Queue queue) {
    return queue.settings().containsKey(MIRRORING)
        && version().filter(it -> it.atLeast(4, 0)).isEmpty();
  }

  /** The key that says how many copies a queue has. */
  Optional<FileKey> size(Queue queue) {
    Stream<String> names =
        switch (queue.type()) {
          case QUORUM -> Stream.of(QUORUM_SIZE);
          case STREAM -> Stream.of(STREAM_SIZE, "policy.initial-cluster-size");
          case CLASSIC ->
              Stream.of(MIRRORS).filter(it -> isMirrored(queue) && !mirroring(queue).equals("all"));
        };
    return names
        .flatMap(it -> Stream.ofNullable(queue.settings().get(it)))
        .findFirst()
        .or(() -> conf.key(NodeConf.GROUP_SIZE).filter(it -> queue.type() == QueueType.QUORUM));
  }

  static String mirroring(Queue queue) {
    return Optional.ofNullable(queue.settings().get(MIRRORING)).map(FileKey::value).orElse("");
  }

  int copies(Queue queue) {
    if (queue.type() == QueueType.CLASSIC && !isMirrored(queue)) {
      return 1;
    }
    Optional<FileKey> size = size(queue);
    int wanted = mirroring(queue).equals("all") ? Math.max(USUAL_NODES, conf.nodes()) : USUAL_NODES;
    if (size.isPresent() && mirroring(queue).equals("nodes")) {
      wanted = size.get().value().split(",", -1).length;
    } else if (size.isPresent()) {
      wanted = Integer.parseInt(size.get().require("[1-9]\\d?", "a whole number, from 1 to 99"));
    }
    return conf.nodes() > 0 ? Math.min(conf.nodes(), wanted) : wanted;
  }

  Optional<Version> version() {
    return definitions.version().flatMap(it -> Version.parse(it.value()));
  }
}
