package io.mqlab.study.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.ability.model.Term;
import io.mqlab.api.CannotRunException;
import io.mqlab.check.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads output that {@link TlcIT} recorded from two releases of TLC. */
class TlcOutputTest {
  @ParameterizedTest
  @MethodSource("io.mqlab.study.model.Samples#all")
  void readsWhatEitherReleasePrints(Samples.Sample sample) throws IOException {
    sample.check(recorded("1.7.4", sample.name()));
    sample.check(recorded("1.8", sample.name()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Holds", "Invariant", "Loops"})
  void aSearchThatWasStoppedDecidesNothingHoweverFarItGot(String name) throws IOException {
    String whole = recorded("1.8", name).text();

    for (int end = 0; end <= whole.length(); end += 7) {
      TlcOutput part =
          new TlcOutput(whole.substring(0, end), OptionalInt.empty(), Optional.of("Time ran out"));
      assertThat(judge(part).verdict()).isEqualTo(Verdict.UNKNOWN);
      assertThat(judge(part).reason()).startsWith("Time ran out.");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "3, 'Terminating due to java.lang.OutOfMemoryError: Java heap space', ran out of the memory",
    "137, '', ended by signal 9",
    "0, '', without a verdict"
  })
  void aSearchThatDiedIsUnknown(int exitCode, String lastWords, String says) throws IOException {
    String whole = recorded("1.8", "Holds").text();
    String start = whole.substring(0, whole.indexOf("@!@!@STARTMSG 2193"));

    ModelVerdict verdict =
        judge(new TlcOutput(start + lastWords, OptionalInt.of(exitCode), Optional.empty()));

    assertThat(verdict.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(verdict.reason()).contains(says);
  }

  @Test
  void onlyOneWorkersFiniteTraceIsCalledTheShortest() throws IOException {
    TlcOutput one = recorded("1.8", "Invariant");
    String ofTwo = one.text().replace("with 1 worker on", "with 2 workers on");

    assertThat(one.isShortest()).isTrue();
    assertThat(new TlcOutput(ofTwo, OptionalInt.of(12), Optional.empty()).isShortest()).isFalse();
    assertThat(recorded("1.8", "Loops").isShortest()).isFalse();
  }

  @Test
  void readsEveryKindOfValue() {
    Term term =
        TermReader.read(
            "[a |-> <<1..2, {}, -3>>, b |-> (n1 :> \"x\\\"]\" @@ 2 :> TRUE), c |-> <<>>]");

    assertThat(term.get("a").items().get(0).numbers()).containsExactly(1, 2);
    assertThat(term.get("a").items().get(2).number()).isEqualTo(-3);
    assertThat(term.get("b").fields())
        .isEqualTo(Map.of("n1", Term.of("x\"]"), "2", Term.of("TRUE")));
    assertThat(term.get("c").items()).isEmpty();
    assertThatThrownBy(() -> TermReader.read("<<1, 2")).isInstanceOf(CannotRunException.class);
  }

  private static ModelVerdict judge(TlcOutput output) {
    return ModelVerdict.of(output, "spec", "INVARIANT Small");
  }

  /** The first line of a recording is TLC's exit code. */
  private static TlcOutput recorded(String release, String name) throws IOException {
    String[] parts =
        Files.readString(Samples.FOLDER.resolve(release).resolve(name + ".out")).split("\n", 2);
    return new TlcOutput(parts[1], OptionalInt.of(Integer.parseInt(parts[0])), Optional.empty());
  }
}
