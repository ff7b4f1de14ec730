package io.mqlab.rabbitmq.files;

import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.settings.ServerSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The user's {@code rabbitmq.conf}, and the files of its {@code conf.d}. */
final class NodeConf {
  static final String PARTITIONS = ServerSettings.PARTITIONS;
  static final String QUEUE_TYPE = "default_queue_type";
  static final String GROUP_SIZE = "quorum_queue.initial_cluster_size";
  static final String MEMORY = "vm_memory_high_watermark.relative";
  private static final String DISK = "disk_free_limit.";
  private static final String PEERS = "cluster_formation.classic_config.nodes.";
  private static final String SIZE_HINT = "cluster_formation.target_cluster_size_hint";
  private static final double USUAL_DISK_LIMIT_BYTES = 50e6;

  /** Only these reach a started node, so no file can point it at an address, a path or a module. */
  private static final Pattern PASSED_ON =
      Pattern.compile(
          "heartbeat|(initial_)?frame_max|(channel|connection)_max|max_message_size|net_ticktime"
              + "|(consumer|handshake|message_store_shutdown)_timeout|cluster_partition_handling"
              + "|cluster_keepalive_interval|vm_memory_\\w+(\\.(relative|absolute))?"
              + "|disk_free_limit\\.(relative|absolute)|queue_(master|leader)_locator"
              + "|queue_index_embed_msgs_below|classic_queue\\.default_version|delegate_count"
              + "|(raft|quorum_queue)\\.((wal|segment|snapshot|compute|continuous|adaptive)_[\\w.]+)"
              + "|collect_statistics\\w*|mnesia_table_loading_\\w+|background_gc_\\w+"
              + "|mirroring_sync_\\w+|vhost_restart_strategy"
              + "|tcp_listen_options\\.(backlog|nodelay|buffer|keepalive|recbuf|sndbuf|linger\\.\\w+)");

  private static final Pattern OF_THE_MACHINE =
      Pattern.compile(
          "(listeners|cluster_formation|cluster_name|distribution|loopback_users|num_acceptors"
              + "|default_(user\\w*|pass|vhost|permissions)|anonymous_login_\\w+|ssl_\\w+|auth_\\w+"
              + "|log|total_memory_available_override_value|raft\\.data_dir)(\\..*)?");
  private static final Pattern OTHERS =
      Pattern.compile(
          "(default_\\w+|definitions|load_definitions|management_agent|prometheus|mqtt|stomp|stream"
              + "|web_\\w+|deprecated_features|(quorum|classic)_queue|tcp_listen_options|include"
              + "|management\\.(tcp|ssl|listener|load_definitions|path_prefix|rates_mode))(\\..*)?");
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,18})(?:([kmgt])(i?)b?)?");
  private static final Map<String, String> FORMS =
      Map.of(
          PARTITIONS,
          "ignore|pause_minority|autoheal|pause_if_all_down",
          QUEUE_TYPE,
          "classic|quorum|stream",
          GROUP_SIZE,
          "[1-9]\\d?",
          SIZE_HINT,
          "\\d{1,4}",
          MEMORY,
          "\\d*\\.?\\d+",
          DISK + "relative",
          "\\d*\\.?\\d+",
          DISK + "absolute",
          SIZE.pattern());

  final List<FileKey> all = new ArrayList<>();
  private final Map<String, FileKey> last = new LinkedHashMap<>();

  NodeConf(List<List<FileKey>> files) {
    for (FileKey raw : files.stream().flatMap(List::stream).toList()) {
      // Unlike in a properties file, a comment may follow a value, and quotes are no part of it.
      String value = raw.value().replaceFirst("(?s)#.*", "").strip().replaceFirst("^'(.*)'$", "$1");
      FileKey key = raw.withValue(value);
      String form = FORMS.get(key.key());
      if (form != null && !value.matches(form)) {
        throw key.problem(
            value.contains("$")
                ? "is filled in elsewhere, and it bears on delivery. Write its value."
                : form.contains("\\")
                    ? "must be a number or a size, as RabbitMQ writes them."
                    : "must be one of " + form.replace("|", ", ") + ".");
      }
      FileKey earlier = last.put(key.key(), key);
      if (form != null
          && earlier != null
          && !earlier.file().equals(key.file())
          && !earlier.value().equals(value)) {
        throw key.problem(
            "has another value at " + earlier.place() + ". Give the files of one node.");
      }
      all.add(key);
    }
  }

  static boolean is(List<FileKey> file) {
    long known =
        file.stream()
            .filter(
                key ->
                    Stream.of(PASSED_ON, OF_THE_MACHINE, OTHERS)
                        .anyMatch(it -> it.matcher(key.key()).matches()))
            .count();
    return 2 * known > file.size();
  }

  Optional<FileKey> key(String name) {
    return Optional.ofNullable(last.get(name));
  }

  /** The keys that tell the cluster's size. */
  List<FileKey> peers() {
    List<FileKey> named = last.values().stream().filter(it -> it.key().startsWith(PEERS)).toList();
    return named.isEmpty() ? key(SIZE_HINT).stream().toList() : named;
  }

  /** 0 if the files do not say. */
  int nodes() {
    return peers().stream()
        .mapToInt(it -> it.key().equals(SIZE_HINT) ? Integer.parseInt(it.value()) : 1)
        .sum();
  }

  /** The limit on free disk, if it is one that a node can run through before it notices. */
  Optional<FileKey> lowDiskLimit() {
    // If both are given, the absolute one counts.
    return key(DISK + "absolute")
        .or(() -> key(DISK + "relative"))
        .filter(
            it ->
                it.key().endsWith("absolute")
                    ? bytes(it) < 1e9
                    : Double.parseDouble(it.value()) < 0.5);
  }

  /** The keys on queues and on the cluster's size are settled before. */
  void apply(int nodes, boolean hasDefinitions, ClusterReading run) {
    for (FileKey key : all) {
      String name = key.key();
      if (!key.equals(last.get(name))) {
        run.override(key, key(name).orElseThrow().place() + " takes its place");
      } else if (name.matches(
          "(management\\.)?load_definitions|definitions\\.(local\\.path|https\\.url)")) {
        if (hasDefinitions) {
          run.override(key, "the definitions are those given to --broker-config");
        } else {
          run.refuse(
              key,
              "topic.x-queue-type",
              "it names the file of the queues and policies, which can go to --broker-config too.");
        }
      } else if (name.equals("include")) {
        run.refuse(
            key,
            null,
            "it brings in further files. Take it out, and give each to --broker-config.");
      } else if (name.startsWith("default_policies.")) {
        run.refuse(
            key,
            null,
            "it makes an operator policy. Take it out, and give the exported definitions, which"
                + " hold that policy.");
      } else if (name.equals(PARTITIONS) && key.value().equals("pause_if_all_down")) {
        run.refuse(key, "broker." + PARTITIONS, "pause_if_all_down depends on your nodes' names.");
      } else if (PASSED_ON.matcher(name).matches()) {
        passOn(key, nodes, run);
      } else if (OF_THE_MACHINE.matcher(name).matches() && !peers().contains(key)) {
        run.override(key, "mqlab lays out the nodes' addresses, files and users");
      }
    }
    if (key(PARTITIONS).isEmpty()) {
      run.byDefault(all.stream().findFirst(), PARTITIONS, Scope.BROKER, PARTITIONS, "ignore");
    }
  }

  private static void passOn(FileKey key, int nodes, ClusterReading run) {
    String name = key.key();
    if (!key.value().matches("[\\w.-]+")) {
      run.leaveOut(key, "its value is not a plain word or number");
    } else if (ServerSettings.shortened(run.given().timeouts()).containsKey(name)) {
      run.override(key, "mqlab shortens time-outs and logs in verify; see --timeouts stock");
    } else if (name.startsWith(DISK)
        && (name.endsWith("relative") || bytes(key) > USUAL_DISK_LIMIT_BYTES)) {
      run.override(key, "it is sized for your disks, so mqlab's nodes have the default");
    } else if (name.equals(MEMORY) && nodes > 1 && !run.given().typed().containsKey("hosts")) {
      run.note("The nodes share this machine, so each has a part of " + MEMORY + ".");
      run.apply(
          key,
          Scope.BROKER,
          name,
          String.format(Locale.ROOT, "%.3f", Double.parseDouble(key.value()) / nodes));
    } else {
      run.apply(key, Scope.BROKER, name, key.value());
    }
  }

  private static double bytes(FileKey key) {
    Matcher size = SIZE.matcher(key.value());
    if (!size.matches() || size.group(2) == null) {
      return Double.parseDouble(key.value());
    }
    return Double.parseDouble(size.group(1))
        * Math.pow(
            size.group(3).isEmpty() ? 1000 : 1024,
            1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)));
  }
}
