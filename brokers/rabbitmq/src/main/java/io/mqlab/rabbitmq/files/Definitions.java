package io.mqlab.rabbitmq.files;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.Names;
import io.mqlab.rabbitmq.settings.QueueSetting;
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
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The queues of {@code definitions.json}, each with the type and policies that it would get. */
final class Definitions {
  private static final int MOST_TIED = 10;
  private static final Pattern ITEM = Pattern.compile("(\\w+)\\[\\d+]\\.");
  private static final String MARKS =
      "rabbit(mq)?_version|(queues|policies|exchanges|bindings)\\[\\d+]\\.(vhost|durable|pattern|source)"
          + "|vhosts\\[\\d+]\\.name|users\\[\\d+]\\.(password_hash|tags.*)|parameters\\[\\d+]\\.component";

  /** A policy that has one of these keys does not apply to that type of queue at all. */
  private static final Map<QueueType, String> DISQUALIFYING =
      Map.of(
          QueueType.CLASSIC,
          "max-age|stream-max-.*|initial-cluster-size|delivery-limit|dead-letter-strategy|max-in-memory-.*|target-group-size",
          QueueType.QUORUM,
          "max-age|stream-max-.*|initial-cluster-size|max-priority|queue-(mode|master-locator)|ha-(?!sync-batch).*",
          QueueType.STREAM,
          "expires|message-ttl|dead-letter-.*|max-(length|in-memory-.*|priority)|overflow|delivery-limit|queue-(mode|master-locator)|ha-(?!sync-batch).*|target-group-size");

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

    Map<String, FileKey> under(String name) {
      return FileKey.under(keys, name);
    }
  }

  /** A policy, or an operator's. */
  private record Policy(Item item, String prefix, Predicate<String> matches, double priority) {
    Map<String, FileKey> definition() {
      return item.under(prefix + "definition");
    }

    boolean suits(QueueType type) {
      String own = type == QueueType.STREAM ? "streams" : type + "_queues";
      return List.of("all", "queues", own).contains(item.text(prefix + "apply-to", "all"))
          && definition().keySet().stream().noneMatch(it -> it.matches(DISQUALIFYING.get(type)));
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

  private final Map<String, List<Item>> lists = new HashMap<>();
  private final Map<String, List<Policy>> policies = new HashMap<>();
  private final Map<String, List<Policy>> operators = new HashMap<>();
  private final Map<String, FileKey> usualTypes = new HashMap<>();
  private final Optional<FileKey> nodesType;
  Optional<FileKey> version = Optional.empty();

  Definitions(List<List<FileKey>> files, Optional<FileKey> nodesType) {
    this.nodesType = nodesType;
    files.forEach(this::read);
    for (Item vhost : list("vhosts")) {
      Stream.of("default_queue_type", "metadata.default_queue_type")
          .flatMap(it -> vhost.key(it).stream())
          .filter(Definitions::isSet)
          .forEach(it -> usualTypes.put(vhost.text("name", "/"), it));
    }
    list("policies").forEach(it -> add(it, "", policies));
    list("parameters").stream()
        .filter(it -> it.text("component", "").equals("operator_policy"))
        .forEach(it -> add(it, "value.", operators));
  }

  static boolean are(List<FileKey> file) {
    return file.stream().anyMatch(key -> key.key().matches(MARKS));
  }

  /** Where policies tie for a queue, RabbitMQ may take either, so the queue is listed with each. */
  List<Queue> queues() {
    List<Queue> queues = new ArrayList<>();
    for (Item queue : list("queues")) {
      String name = queue.text("name", "");
      if (name.isEmpty()) {
        throw queue.first().problem("is in a queue that has no name.");
      }
      add(
          queue.text("vhost", "/"),
          name,
          queue,
          Optional.empty(),
          it -> it.matches().test(name),
          queues);
    }
    if (!queues.isEmpty()) {
      return queues;
    }
    // The applications declare the queues, under names that are not known.
    TreeSet<String> vhosts = new TreeSet<>(usualTypes.keySet());
    vhosts.addAll(policies.keySet());
    vhosts.addAll(operators.keySet());
    list("vhosts").forEach(it -> vhosts.add(it.text("name", "/")));
    Predicate<Policy> catchAll = it -> it.matches().test("q0") && it.matches().test("Z");
    Item none = new Item("", Map.of());
    for (String vhost : vhosts.isEmpty() ? List.of("/") : vhosts) {
      add(vhost, "(default)", none, Optional.empty(), catchAll, queues);
      for (Policy policy :
          Stream.of(policies, operators)
              .flatMap(it -> it.getOrDefault(vhost, List.of()).stream())
              .toList()) {
        Optional<FileKey> type =
            policy
                .item()
                .key(policy.prefix() + "apply-to")
                .filter(it -> it.value().matches("\\w+_queues|streams"));
        if ((type.isPresent() || !catchAll.test(policy))
            && Stream.of(QueueType.values()).anyMatch(policy::suits)) {
          add(
              vhost,
              "(policy " + policy.item().text("name", "") + ")",
              none,
              type,
              catchAll.or(policy::equals),
              queues);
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
    boolean lasting = flag(queue, "durable", true) && !flag(queue, "auto_delete", false);
    Optional<FileKey> from =
        forced
            .or(() -> queue.key("arguments.x-queue-type").filter(Definitions::isSet))
            .or(() -> queue.key("type").filter(Definitions::isSet))
            .or(
                () ->
                    Optional.ofNullable(usualTypes.get(vhost))
                        .or(() -> nodesType)
                        .filter(it -> lasting));
    QueueType type = from.map(Definitions::type).orElse(QueueType.CLASSIC);
    for (Optional<Policy> policy : highest(policies, vhost, type, matching)) {
      for (Optional<Policy> operator : highest(operators, vhost, type, matching)) {
        Map<String, FileKey> settings = new LinkedHashMap<>(queue.under("arguments"));
        settings.remove("x-queue-type");
        List<Policy> both = Stream.concat(policy.stream(), operator.stream()).toList();
        both.forEach(
            it ->
                it.definition()
                    .forEach(
                        (key, value) ->
                            settings.merge(
                                QueueSetting.POLICY + key,
                                value,
                                (own, operators) -> stricter(key, own, operators))));
        queues.add(
            new Queue(
                vhost,
                name,
                queue,
                type,
                from,
                settings,
                both.stream().map(Policy::item).toList()));
      }
    }
  }

  static boolean flag(Item queue, String name, boolean otherwise) {
    Optional<FileKey> key = queue.key(name);
    if (key.filter(it -> !it.value().matches("true|false")).isPresent()) {
      throw key.get().problem("must be true or false.");
    }
    return key.map(it -> it.value().equals("true")).orElse(otherwise);
  }

  /** Of two limits the lower counts, and -1 is none. Otherwise the operator's value does. */
  private static FileKey stricter(String name, FileKey own, FileKey operators) {
    boolean limit =
        name.matches("max-.*|message-ttl|expires|delivery-limit")
            && own.value().matches("\\d{1,18}");
    return limit
            && (!operators.value().matches("\\d{1,18}")
                || Long.parseLong(own.value()) < Long.parseLong(operators.value()))
        ? own
        : operators;
  }

  private static List<Optional<Policy>> highest(
      Map<String, List<Policy>> all, String vhost, QueueType type, Predicate<Policy> matching) {
    List<Policy> fitting =
        all.getOrDefault(vhost, List.of()).stream()
            .filter(matching)
            .filter(it -> it.suits(type))
            .toList();
    double top = fitting.stream().mapToDouble(Policy::priority).max().orElse(0);
    List<Policy> tied = fitting.stream().filter(it -> it.priority() == top).toList();
    if (tied.size() > MOST_TIED) {
      throw tied.get(0)
          .item()
          .first()
          .problem(
              "is in one of over "
                  + MOST_TIED
                  + " policies that match a queue at the same priority.");
    }
    return tied.isEmpty() ? List.of(Optional.empty()) : tied.stream().map(Optional::of).toList();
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
    Map<String, Item> items = new HashMap<>();
    for (FileKey key : file) {
      Matcher item = ITEM.matcher(key.key());
      if (item.lookingAt()) {
        items
            .computeIfAbsent(
                item.group(),
                path -> {
                  Item added = new Item(path, new LinkedHashMap<>());
                  lists.computeIfAbsent(item.group(1), it -> new ArrayList<>()).add(added);
                  return added;
                })
            .keys()
            .put(key.key().substring(item.end()), key);
      } else if (key.key().matches("rabbit(mq)?_version")) {
        version =
            Optional.of(key)
                .filter(it -> it.value().matches("\\d{1,4}\\.\\d{1,4}(\\.[\\w.+-]{1,40})?"));
      } else if (key.key().matches("(metadata\\.)?default_queue_type") && isSet(key)) {
        // The export of one virtual host does not name it.
        usualTypes.put("/", key);
      }
    }
  }

  private void add(Item item, String prefix, Map<String, List<Policy>> byVhost) {
    FileKey pattern =
        item.key(prefix + "pattern")
            .orElseThrow(() -> item.first().problem("is in a policy that has no pattern."));
    Optional<FileKey> priority = item.key(prefix + "priority");
    if (priority.filter(it -> !it.value().matches("-?\\d{1,15}(\\.\\d+)?")).isPresent()) {
      throw priority.get().problem("must be a number.");
    }
    if (!item.text(prefix + "apply-to", "all")
        .matches("all|exchanges|(classic_|quorum_)?queues|streams")) {
      throw item.key(prefix + "apply-to")
          .orElseThrow()
          .problem("must be all, exchanges, queues, classic_queues, quorum_queues or streams.");
    }
    try {
      Pattern compiled = Pattern.compile(pattern.value());
      byVhost
          .computeIfAbsent(item.text("vhost", "/"), it -> new ArrayList<>())
          .add(
              new Policy(
                  item,
                  prefix,
                  name -> compiled.matcher(new BoundedName(name, pattern)).find(),
                  priority.map(it -> Double.parseDouble(it.value())).orElse(0.0)));
    } catch (PatternSyntaxException e) {
      throw pattern.problem("is not a regular expression that mqlab can read.");
    }
  }

  private List<Item> list(String name) {
    return lists.getOrDefault(name, List.of());
  }

  /** A name that ends a match which backtracks without end, as the broker's own limit would. */
  private static final class BoundedName implements CharSequence {
    private final String name;
    private final FileKey pattern;
    private int readsLeft = 1_000_000;

    BoundedName(String name, FileKey pattern) {
      this.name = name;
      this.pattern = pattern;
    }

    @Override
    public char charAt(int index) {
      if (--readsLeft < 0) {
        throw pattern.problem("takes too long to match a queue's name.");
      }
      return name.charAt(index);
    }

    @Override
    public int length() {
      return name.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return name.subSequence(start, end);
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
