package io.mqlab.ability.settings;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The ability to read the files that configure a user's brokers. A file is a list of its keys. */
public interface ClusterFiles {
  String NEEDS_CLUSTER = "Only a running cluster shows this.";

  /** What the file is, such as "Kafka's server.properties". Empty if it is not this broker's. */
  Optional<String> format(List<FileKey> file);

  /** Reads the files of one cluster. Each has a {@link #format}. */
  Cluster read(List<List<FileKey>> files);

  /**
   * What the files describe.
   *
   * @param noun what its subjects are, such as "topic"
   * @param subjects at least one; they are put in order, the least safe first
   */
  record Cluster(String noun, List<Subject> subjects, Diagnosis diagnosis) {
    public Cluster {
      subjects =
          subjects.stream()
              .sorted(
                  Comparator.comparing(Subject::onRequest)
                      .thenComparing(Subject::danger, Comparator.reverseOrder())
                      .thenComparing(Subject::margin))
              .toList();
    }
  }

  /**
   * A topic, a queue or a broker that a run can stand for.
   *
   * @param onRequest whether a run stands for it only on request, or if there is no other
   * @param diagnosis of it alone
   * @param risks the plug-in's risks, worst first and in the same order for every subject
   * @param margin of two subjects with the same risks, the less safe has the lower
   * @param run says what a run makes of each key
   */
  record Subject(
      String name,
      boolean onRequest,
      Diagnosis diagnosis,
      List<Risk> risks,
      double margin,
      Consumer<ClusterReading> run) {
    public boolean has(String rule) {
      return diagnosis.findings().stream().anyMatch(it -> it.rule().equals(rule));
    }

    long danger() {
      return risks.stream().mapToLong(it -> has(it.rule()) ? 1 : 0).reduce(0, (a, b) -> 2 * a + b);
    }
  }

  /**
   * How to show what a rule warns of, and how to mend it.
   *
   * @param flags for {@code verify}; none if no run shows it
   * @param safeValues safe values, by their names in a run
   */
  record Risk(String rule, List<String> flags, Map<String, String> safeValues) {
    /** The flags of a run that lasts as long as these steps. */
    public static List<String> timeline(String steps) {
      return List.of("--duration", "1s", "--timeline", steps);
    }
  }

  /** Applies those of a running cluster's rules that files can answer, and lists the others. */
  static <S> Diagnosis diagnose(S snapshot, List<Rule<S>> rules, Set<String> answerable) {
    Stream<String> others = rules.stream().map(Rule::name).filter(it -> !answerable.contains(it));
    return Diagnosis.of(
            snapshot, rules.stream().filter(it -> answerable.contains(it.name())).toList())
        .withUnchecked(others, NEEDS_CLUSTER);
  }
}
