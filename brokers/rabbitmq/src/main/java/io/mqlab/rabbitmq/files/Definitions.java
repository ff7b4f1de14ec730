package io.mqlab.rabbitmq.files;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Names;
import io.mqlab.rabbitmq.files.Policies.Policy;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The queues of {@code definitions.json}, each with the type and policies that it would get. */
final class Definitions {

  private static final Pattern ITEM = Pattern.compile("(\\w+)\\[\\d+]\\.");
  private static final String MARKS =
      "rabbit(mq)?_version|(queues|policies|exchanges|bindings)\\[\\d+]\\.(vhost|durable|pattern|source)"
          + "|vhosts\\[\\d+]\\.name|users\\[\\d+]\\.(password_hash|tags.*)|parameters\\[\\d+]\\.component";

  /** One object of a list, with its keys by their paths within it. */
  record Item(String path, Map<String, FileKey> keys) {
    Optional<FileKey> key(String name) {
      return Optional.ofNullable(keys.get(name));
    }

    FileKey first() {
      return keys.values().iterator().next();
    }

    String text(String name, String otherwise) {
      return key(name).map(FileKey::value).orElse(otherwise);
    }

    boolean flag(String name, boolean otherwise) {
      return key(name)
          .map(it -> it.require("true|false", "true or false").equals("true"))
          .orElse(otherwise);
    }

    Map<String, FileKey> under(String name) {
      return FileKey.under(keys, name);
    }
  }

  /**
   * A queue as the broker would make it.
   *
   * @param typeFrom the key that decides its type, if any
   * @param settings its arguments and its policies' definition, by their names in a run
   * @param policies those that apply to it
   */
  record Queue(
      String vhost,
      String name,
      Item item,
      QueueType type,
      Optional<FileKey> typeFrom,
      Map<String, FileKey> settings,
      List<Item> policies) {}

  private final List<Item> all = new ArrayList<>();
  private final Policies policies;
  private final Map<String, FileKey> usualTypes = new HashMap<>();
  private final Optional<FileKey> nodesType;
  private Optional<FileKey> version = Optional.empty();

  Definitions(List<List<FileKey>> files, Optional<FileKey> nodesType) {
    this.nodesType = nodesType;
    files.forEach(this::read);
    for (Item vhost : list("vhosts")) {
      Stream.of("default_queue_type", "metadata.default_queue_type")
          .flatMap(it -> vhost.key(it).stream())
          .filter(Definitions::isSet)
          .forEach(it -> usualTypes.put(vhost.text("name", "/"), it));
    }
    policies = new Policies(list("policies"), list("parameters"));
  }

  static boolean are(List<FileKey> file) {
    return file.stream().anyMatch(key -> key.key().matches(MARKS));
  }

  Optional<FileKey> version() {
    return version;
  }

  /** Where policies tie for a queue, RabbitMQ may take either, so the queue is listed with each. */
  List<Queue> queues() {
    List<Queue> queues = new ArrayList<>();
    for (Item queue : list("queues")) {
      String name = queue.text("name", "");
      if (name.isEmpty()) {
        throw queue.first().problem("is in a queue that has no name.");
      }
      Predicate<Policy> matching = it -> it.matches().test(name);
      add(queue.text("vhost", "/"), name, queue, Optional.empty(), matching, queues);
    }
    if (!queues.isEmpty()) {
      return queues;
    }
    // The applications declare the queues, under names that are not known.
    TreeSet<String> vhosts = new TreeSet<>(usualTypes.keySet());
    vhosts.addAll(policies.vhosts());
    list("vhosts").forEach(it -> vhosts.add(it.text("name", "/")));
    Predicate<Policy> catchAll = it -> it.matches().test("q0") && it.matches().test("Z");
    Item none = new Item("", Map.of());
    for (String vhost : vhosts.isEmpty() ? List.of("/") : vhosts) {
      add(vhost, "(default)", none, Optional.empty(), catchAll, queues);
      for (Policy policy : policies.in(vhost)) {
        Optional<FileKey> type =
            policy.key("apply-to").filter(it -> it.value().matches("\\w+_queues|streams"));
        if ((type.isPresent() || !catchAll.test(policy))
            && Stream.of(QueueType.values()).anyMatch(policy::suits)) {
          String name = "(policy " + policy.item().text("name", "") + ")";
          add(vhost, name, none, type, catchAll.or(policy::equals), queues);
        }
      }
    }
    return queues;
  }

  private void add(
      String vhost,
      String name,
      Item queue,
      Optional<FileKey> forced,
      Predicate<Policy> matching,
      List<Queue> queues) {
    // Only a queue that could be a quorum queue takes a default type.
    boolean lasting = queue.flag("durable", true) && !queue.flag("auto_delete", false);
    Optional<FileKey> usual = Optional.ofNullable(usualTypes.get(vhost)).or(() -> nodesType);
    Optional<FileKey> from =
        forced
            .or(() -> queue.key("arguments.x-queue-type").filter(Definitions::isSet))
            .or(() -> queue.key("type").filter(Definitions::isSet))
            .or(() -> lasting ? usual : Optional.empty());
    QueueType type = from.map(Definitions::type).orElse(QueueType.CLASSIC);
    for (List<Policy> applied : policies.choices(vhost, type, matching)) {
      Map<String, FileKey> settings = new LinkedHashMap<>(queue.under("arguments"));
      settings.remove("x-queue-type");
      settings.putAll(Policies.definition(applied));
      List<Item> items = applied.stream().map(Policy::item).toList();
      queues.add(new Queue(vhost, name, queue, type, from, settings, items));
    }
  }

  private static boolean isSet(FileKey type) {
    return !type.value().matches("undefined|");
  }

  private static QueueType type(FileKey key) {
    return Stream.of(QueueType.values())
        .filter(it -> key.value().matches("(rabbit_)?" + Names.of(it) + "(_queues?|s)?"))
        .findFirst()
        .orElseThrow(() -> key.problem("must be classic, quorum or stream."));
  }

  private void read(List<FileKey> file) {
    Map<String, Item> items = new LinkedHashMap<>();
    for (FileKey key : file) {
      Matcher item = ITEM.matcher(key.key());
      if (item.lookingAt()) {
        Item owner =
            items.computeIfAbsent(item.group(), path -> new Item(path, new LinkedHashMap<>()));
        owner.keys().put(key.key().substring(item.end()), key);
      } else if (key.key().matches("rabbit(mq)?_version")) {
        version =
            Optional.of(key)
                .filter(it -> it.value().matches("\\d{1,4}\\.\\d{1,4}(\\.[\\w.+-]{1,40})?"));
      } else if (key.key().matches("(metadata\\.)?default_queue_type") && isSet(key)) {
        // The export of one virtual host does not name it.
        usualTypes.put("/", key);
      }
    }
    all.addAll(items.values());
  }

  private List<Item> list(String name) {
    return all.stream().filter(it -> it.path().startsWith(name + "[")).toList();
  }
}
