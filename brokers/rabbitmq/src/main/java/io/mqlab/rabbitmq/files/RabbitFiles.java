package io.mqlab.rabbitmq.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Version;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.admin.ManagementApi;
import io.mqlab.rabbitmq.doctor.rules.FileRules;
import io.mqlab.rabbitmq.files.Definitions.Queue;
import io.mqlab.rabbitmq.settings.QueueSetting;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code rabbitmq.conf} and {@code definitions.json}, as a run and as a diagnosis. */
public final class RabbitFiles implements ClusterFiles {
  private static final String MIRRORING = "policy.ha-mode";
  private static final String MIRRORS = "policy.ha-params";
  private static final String QUORUM_SIZE = "x-quorum-initial-group-size";
  private static final String STREAM_SIZE = "x-initial-cluster-size";
  private static final int USUAL_NODES = 3;

  @Override
  public Optional<String> format(List<FileKey> file) {
    return Definitions.are(file)
        ? Optional.of("RabbitMQ's definitions")
        : Optional.of("rabbitmq.conf").filter(it -> NodeConf.is(file));
  }

  @Override
  public Cluster read(List<List<FileKey>> files) {
    NodeConf conf = new NodeConf(files.stream().filter(it -> !Definitions.are(it)).toList());
    List<List<FileKey>> exports = files.stream().filter(Definitions::are).toList();
    return new Whole(
            conf,
            new Definitions(exports, conf.key(NodeConf.QUEUE_TYPE)),
            exports.stream().flatMap(List::stream).toList())
        .cluster();
  }

  private record Whole(NodeConf conf, Definitions definitions, List<FileKey> exported) {
    Cluster cluster() {
      List<Queue> queues = definitions.queues();
      FileRules.Node node =
          new FileRules.Node(
              !conf.all.isEmpty(),
              version(),
              conf.nodes(),
              conf.key(NodeConf.PARTITIONS),
              conf.key(NodeConf.MEMORY),
              conf.lowDiskLimit());
      Diagnosis whole = FileRules.diagnose(node, queues.stream().map(this::listed).toList());
      if (queues.get(0).item().keys().isEmpty()) {
        whole =
            whole.and(
                ClusterFiles.unchecked(
                    FileRules.ANSWERABLE.stream().sorted(),
                    "The files declare no queue, and an application may declare any kind."));
      }
      return new Cluster("queue", queues.stream().map(it -> subject(it, node)).toList(), whole);
    }

    private Subject subject(Queue queue, FileRules.Node node) {
      Map<String, String> quorum = Map.of("topic.x-queue-type", "quorum");
      int nodes = conf.nodes() > 0 ? conf.nodes() : USUAL_NODES;
      List<String> split =
          nodes < 2
              ? List.of()
              : List.of(
                  "--duration",
                  "20s",
                  "--set",
                  "consumer.nodes=" + (nodes > 2 ? "n2,n3" : "n2"),
                  "--timeline",
                  "at 5s cut the leader, at 17s heal, then restart it");
      List<Risk> risks =
          List.of(
              new Risk(
                  "transient-queue",
                  withBacklog("at 4s kill all for 1s"),
                  Map.of("topic.durable", "true")),
              new Risk("mirrored-queue", isMirrored(queue) ? split : List.of(), quorum),
              new Risk("single-replica", withBacklog("at 4s crash the leader for 1s"), quorum),
              new Risk(
                  "network-partition",
                  split,
                  Map.of("broker." + NodeConf.PARTITIONS, "pause_minority")),
              new Risk("disk-alarm", List.of("--fault", "disk-full"), Map.of()));
      boolean removes =
          queue.settings().keySet().stream()
              .anyMatch(it -> it.matches(".*(ttl|expires|max-length.*|max-age)"));
      return new Subject(
          queue.vhost().equals("/") ? queue.name() : queue.vhost() + "/" + queue.name(),
          Definitions.flag(queue.item(), "auto_delete", false),
          FileRules.diagnose(node, List.of(listed(queue))),
          risks,
          // A stream confirms before it syncs.
          (queue.type() == QueueType.QUORUM ? 1000 : 0) + copies(queue) - (removes ? 0.5 : 0),
          run -> start(queue, run));
    }

    /** The consumer is slow, so that the queue holds messages when the fault strikes. */
    private static List<String> withBacklog(String step) {
      return List.of(
          "--duration",
          "1s",
          "--rate",
          "150",
          "--consumers",
          "1",
          "--processing-time",
          "10ms",
          "--timeline",
          step);
    }

    /** As the management API would list it. */
    private JsonNode listed(Queue queue) {
      ObjectNode listed =
          ManagementApi.JSON
              .createObjectNode()
              .put("vhost", queue.vhost())
              .put("name", queue.name())
              .put("type", queue.type().toString())
              .put("durable", Definitions.flag(queue.item(), "durable", true))
              .put("auto_delete", Definitions.flag(queue.item(), "auto_delete", false))
              .put(FileRules.COPIES, copies(queue));
      ObjectNode arguments = listed.putObject("arguments");
      ObjectNode policy = listed.putObject("effective_policy_definition");
      queue
          .settings()
          .forEach(
              (name, key) ->
                  (name.startsWith(QueueSetting.POLICY) ? policy : arguments)
                      .put(name.replaceFirst("^policy\\.", ""), key.value()));
      return listed;
    }

    private boolean isMirrored(Queue queue) {
      return queue.settings().containsKey(MIRRORING)
          && version().filter(it -> it.atLeast(4, 0)).isEmpty();
    }

    /** The key that says how many copies a queue has. */
    private Optional<FileKey> size(Queue queue) {
      Stream<String> names =
          switch (queue.type()) {
            case QUORUM -> Stream.of(QUORUM_SIZE);
            case STREAM -> Stream.of(STREAM_SIZE, "policy.initial-cluster-size");
            case CLASSIC ->
                Stream.of(MIRRORS)
                    .filter(it -> isMirrored(queue) && !mirroring(queue).equals("all"));
          };
      return names
          .flatMap(it -> Stream.ofNullable(queue.settings().get(it)))
          .findFirst()
          .or(() -> conf.key(NodeConf.GROUP_SIZE).filter(it -> queue.type() == QueueType.QUORUM));
    }

    private static String mirroring(Queue queue) {
      return Optional.ofNullable(queue.settings().get(MIRRORING)).map(FileKey::value).orElse("");
    }

    private int copies(Queue queue) {
      if (queue.type() == QueueType.CLASSIC && !isMirrored(queue)) {
        return 1;
      }
      Optional<FileKey> size = size(queue);
      int wanted =
          mirroring(queue).equals("all") ? Math.max(USUAL_NODES, conf.nodes()) : USUAL_NODES;
      if (size.isPresent() && mirroring(queue).equals("nodes")) {
        wanted = size.get().value().split(",", -1).length;
      } else if (size.isPresent()) {
        if (!size.get().value().matches("[1-9]\\d?")) {
          throw size.get().problem("must be a whole number, from 1 to 99.");
        }
        wanted = Integer.parseInt(size.get().value());
      }
      return conf.nodes() > 0 ? Math.min(conf.nodes(), wanted) : wanted;
    }

    private void start(Queue queue, ClusterReading run) {
      int nodes = conf.nodes();
      if (nodes == 0) {
        nodes =
            copies(queue) > 1 || run.given().verify() ? Math.max(USUAL_NODES, copies(queue)) : 1;
        run.note("The files do not say how many nodes there are. Give --nodes.");
      }
      nodes = run.nodes(nodes, conf.peers());
      definitions.version.ifPresent(
          key -> {
            String series = version().orElseThrow().toString();
            run.note(
                "The definitions are from RabbitMQ "
                    + series
                    + ". mqlab starts the release that this machine offers, unless --broker-home"
                    + " names another.");
            exported.stream()
                .filter(it -> it.key().matches("rabbit(mq)?_version"))
                .forEach(it -> run.override(it, "mqlab cannot fetch a chosen release"));
          });
      if (conf.all.isEmpty()) {
        run.note("No rabbitmq.conf is given, so the nodes have RabbitMQ's defaults.");
      }
      declare(queue, run);
      run.leaveOut(
          Stream.of(NodeConf.QUEUE_TYPE, NodeConf.GROUP_SIZE)
              .flatMap(it -> conf.key(it).stream())
              .toList(),
          it -> it,
          "this default does not reach the queue");
      conf.start(nodes, !exported.isEmpty(), run);
      run.leaveOut(
          conf.all,
          it -> it,
          "mqlab passes on only the settings of queues, connections and resources");
      run.leaveOut(queue.item().keys().values(), it -> it, "the run has a queue of its own");
      for (Definitions.Item policy : queue.policies()) {
        policy
            .keys()
            .forEach(
                (name, key) -> {
                  if (name.matches("(value\\.)?(pattern|priority|apply-to)")) {
                    run.translate(key, "topic.policy", null);
                  }
                });
        run.leaveOut(
            policy.keys().values().stream()
                .filter(it -> it.key().contains(".definition."))
                .toList(),
            it -> it,
            "the other policy or an argument counts");
        run.leaveOut(policy.keys().values(), it -> it, "the run's policy has a name of its own");
      }
      run.leaveOut(
          exported.stream().filter(it -> it.key().matches("(exchanges|bindings)\\[.*")).toList(),
          RabbitFiles::part,
          "the run has a durable exchange of its own");
      run.leaveOut(exported, RabbitFiles::part, "the rest does not apply to this queue");
    }

    private void declare(Queue queue, ClusterReading run) {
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
      QueueType inForce =
          Stream.of(QueueType.values())
              .filter(
                  it ->
                      it.toString().equalsIgnoreCase(run.given().typed().get("topic.x-queue-type")))
              .findFirst()
              .orElse(queue.type());
      for (String flag : List.of("durable", "auto_delete")) {
        queue
            .item()
            .key(flag)
            .ifPresent(
                key -> {
                  if (inForce == queue.type()) {
                    run.apply(key, Scope.TOPIC, flag.replace('_', '-'), key.value());
                  } else {
                    run.override(key, "--set changes the queue's type");
                  }
                });
      }
      Map<String, FileKey> settings = new LinkedHashMap<>(queue.settings());
      if (queue.type() != QueueType.CLASSIC) {
        size(queue)
            .ifPresent(
                key -> {
                  settings.values().remove(key);
                  settings.put(queue.type() == QueueType.QUORUM ? QUORUM_SIZE : STREAM_SIZE, key);
                });
      }
      settings.forEach((name, key) -> setting(name, key, queue, inForce, run));
    }

    private void setting(
        String name, FileKey key, Queue queue, QueueType type, ClusterReading run) {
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
          || (name.startsWith("policy.ha-") && !isMirrored(queue))
          || (name.equals(MIRRORS) && mirroring(queue).equals("all"))
          || (key.value().equals("at-least-once")
              && (overflow == null || !overflow.value().equals("reject-publish")))) {
        run.leaveOut(key, "it has no effect on this " + type + " queue");
      } else if (sizes && run.given().typed().containsKey("replicas")) {
        run.override(key, "--replicas is given");
      } else if (mirroring(queue).equals("nodes") && sizes) {
        run.apply(
            key,
            Scope.TOPIC,
            name,
            name.equals(MIRRORING) ? "exactly" : Integer.toString(copies(queue)));
      } else {
        try {
          rules.get(0).form().read(key.value());
        } catch (BadInputException quotesTheValue) {
          throw key.problem("has a value that RabbitMQ does not take.");
        }
        run.apply(key, Scope.TOPIC, name, key.value());
      }
    }

    private Optional<Version> version() {
      return definitions.version.flatMap(it -> Version.parse(it.value()));
    }
  }

  private static String part(String key) {
    return key.replaceFirst("(?s)[.\\[].*", "");
  }
}
