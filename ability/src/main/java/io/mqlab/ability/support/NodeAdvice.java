package io.mqlab.ability.support;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Advice for a cluster whose nodes may differ in their settings. What does not hold on every node
 * says where it does.
 *
 * @param forOneNode the advice, if every node had these settings
 */
public record NodeAdvice(Scenario scenario, Function<Settings, Advice> forOneNode)
    implements Advice {
  private static final Pattern BETWEEN_SENTENCES = Pattern.compile("(?<=\\.) (?=[A-Z])");

  /** A finding that speaks of a shared setting goes on to name the nodes' own. */
  public static Finding qualify(Finding finding, Settings settings) {
    String text = finding.evidence() + " " + finding.remedy();
    List<String> own =
        settings.ofSingleNodes().stream()
            .filter(
                it -> Pattern.compile("\\b" + Pattern.quote(it.key()) + "\\b").matcher(text).find())
            .map(Setting::name)
            .toList();
    return own.isEmpty()
        ? finding
        : finding.withEvidence(
            finding.evidence() + " The shared value is overridden by " + Words.list(own) + ".");
  }

  @Override
  public Optional<Cause> explain(Anomaly anomaly) {
    Settings settings = scenario.settings();
    if (settings.ofSingleNodes().isEmpty()) {
      return forOneNode.apply(settings).explain(anomaly);
    }
    List<String> brokers = scenario.cluster().brokerNames();
    Map<String, List<String>> nodesBySentence = new LinkedHashMap<>();
    Set<String> remedies = new LinkedHashSet<>();
    for (String node : scenario.cluster().nodeNames()) {
      List<Setting> own =
          settings.ofSingleNodes().stream().filter(it -> node.equals(it.node())).toList();
      Optional<Cause> cause = forOneNode.apply(settings.onNode(node)).explain(anomaly);
      if (cause.isEmpty()) {
        continue;
      }
      for (String sentence : sentences(cause.get().mechanism())) {
        // A controller adds only what its own settings bring about: it holds no messages.
        if (brokers.contains(node) || own.stream().anyMatch(it -> sentence.contains(it.key()))) {
          nodesBySentence.computeIfAbsent(sentence, unused -> new ArrayList<>()).add(node);
          remedies.addAll(sentences(underOwnNames(cause.get().remedy(), own)));
        }
      }
    }
    String mechanism =
        nodesBySentence.entrySet().stream()
            .map(it -> located(it.getKey(), it.getValue()))
            .collect(Collectors.joining(" "));
    return UnsafeSettings.when(!mechanism.isEmpty(), mechanism, String.join(" ", remedies));
  }

  private String located(String sentence, List<String> nodes) {
    boolean everywhere =
        nodes.containsAll(scenario.cluster().brokerNames())
            && scenario.settings().ofSingleNodes().stream()
                .allMatch(it -> nodes.contains(it.node()) || !sentence.contains(it.key()));
    return everywhere ? sentence : "On " + Words.list(nodes) + ": " + sentence;
  }

  /** Changing the shared setting would leave the node's own in force. */
  private static String underOwnNames(String remedy, List<Setting> own) {
    String text = remedy;
    for (Setting setting : own) {
      text = text.replace(setting.scope() + "." + setting.key() + "=", setting.name() + "=");
    }
    return text;
  }

  private static List<String> sentences(String text) {
    return BETWEEN_SENTENCES.splitAsStream(text).toList();
  }
}
