package io.mqlab.rabbitmq.files;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.rabbitmq.files.Definitions.Item;
import io.mqlab.rabbitmq.settings.QueueSetting;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Matches the policies of {@code definitions.json} to queues, as the broker does. */
final class Policies {
  private static final int MOST_TIED = 10;

  /** A policy that has one of these keys does not apply to that type of queue at all. */
  private static final Map<QueueType, String> DISQUALIFYING =
      Map.of(
          QueueType.CLASSIC,
          "max-age|stream-max-.*|initial-cluster-size|delivery-limit|dead-letter-strategy|max-in-memory-.*|target-group-size",
          QueueType.QUORUM,
          "max-age|stream-max-.*|initial-cluster-size|max-priority|queue-(mode|master-locator)|ha-(?!sync-batch).*",
          QueueType.STREAM,
          "expires|message-ttl|dead-letter-.*|max-(length|in-memory-.*|priority)|overflow|delivery-limit|queue-(mode|master-locator)|ha-(?!sync-batch).*|target-group-size");

  /** A policy, or an operator's, whose fields are under {@code value}. */
  record Policy(Item item, boolean operators, Predicate<String> matches, double priority) {
    static Policy of(Item item, boolean operators) {
      String prefix = prefix(operators);
      FileKey pattern =
          item.key(prefix + "pattern")
              .orElseThrow(() -> item.first().problem("is in a policy that has no pattern."));
      String priority =
          item.key(prefix + "priority")
              .map(it -> it.require("-?\\d{1,15}(\\.\\d+)?", "a number"))
              .orElse("0");
      item.key(prefix + "apply-to")
          .ifPresent(
              it ->
                  it.require(
                      "all|exchanges|(classic_|quorum_)?queues|streams",
                      "all, exchanges, queues, classic_queues, quorum_queues or streams"));
      try {
        Pattern compiled = Pattern.compile(pattern.value());
        Predicate<String> matches = name -> compiled.matcher(new BoundedName(name, pattern)).find();
        return new Policy(item, operators, matches, Double.parseDouble(priority));
      } catch (PatternSyntaxException e) {
        throw pattern.problem("is not a regular expression that mqlab can read.");
      }
    }

    private static String prefix(boolean operators) {
      return operators ? "value." : "";
    }

    Optional<FileKey> key(String name) {
      return item.key(prefix(operators) + name);
    }

    Map<String, FileKey> definition() {
      return item.under(prefix(operators) + "definition");
    }

    boolean suits(QueueType type) {
      String own = type == QueueType.STREAM ? "streams" : type + "_queues";
      return List.of("all", "queues", own)
              .contains(key("apply-to").map(FileKey::value).orElse("all"))
          && definition().keySet().stream().noneMatch(it -> it.matches(DISQUALIFYING.get(type)));
    }
  }

  private final Map<String, List<Policy>> byVhost;

  /** Operators' policies are among the parameters. */
  Policies(List<Item> policies, List<Item> parameters) {
    Stream<Policy> operators =
        parameters.stream()
            .filter(it -> it.text("component", "").equals("operator_policy"))
            .map(it -> Policy.of(it, true));
    byVhost =
        Stream.concat(policies.stream().map(it -> Policy.of(it, false)), operators)
            .collect(Collectors.groupingBy(it -> it.item().text("vhost", "/")));
  }

  Set<String> vhosts() {
    return byVhost.keySet();
  }

  List<Policy> in(String vhost) {
    return byVhost.getOrDefault(vhost, List.of());
  }

  /** Each pair that a queue may get: at most one policy, and then at most one operator's. */
  List<List<Policy>> choices(String vhost, QueueType type, Predicate<Policy> matching) {
    List<Policy> fitting =
        in(vhost).stream().filter(matching).filter(it -> it.suits(type)).toList();
    List<List<Policy>> choices = new ArrayList<>();
    for (List<Policy> own : highest(fitting, false)) {
      for (List<Policy> operators : highest(fitting, true)) {
        choices.add(Stream.concat(own.stream(), operators.stream()).toList());
      }
    }
    return choices;
  }

  /** What one choice puts in force, by the settings' names in a run. */
  static Map<String, FileKey> definition(List<Policy> choice) {
    Map<String, FileKey> settings = new LinkedHashMap<>();
    for (Policy policy : choice) {
      for (Map.Entry<String, FileKey> entry : policy.definition().entrySet()) {
        String name = entry.getKey();
        settings.merge(
            QueueSetting.POLICY + name,
            entry.getValue(),
            (own, other) -> stricter(name, own, other));
      }
    }
    return settings;
  }

  private static List<List<Policy>> highest(List<Policy> fitting, boolean operators) {
    List<Policy> alike = fitting.stream().filter(it -> it.operators() == operators).toList();
    double top = alike.stream().mapToDouble(Policy::priority).max().orElse(0);
    List<Policy> tied = alike.stream().filter(it -> it.priority() == top).toList();
    if (tied.size() > MOST_TIED) {
      FileKey first = tied.get(0).item().first();
      throw first.problem(
          "is in one of over " + MOST_TIED + " policies that match a queue at the same priority.");
    }
    return tied.isEmpty() ? List.of(List.of()) : tied.stream().map(List::of).toList();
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
