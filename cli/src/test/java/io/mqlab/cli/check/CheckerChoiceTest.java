package io.mqlab.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code check} makes of a history when it is left to choose. */
class CheckerChoiceTest {
  private static final Path HISTORIES = Path.of("src/test/resources/histories").toAbsolutePath();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "nothing-succeeded.edn, '', 3, No operation succeeded",
    "nothing-succeeded.edn, --checker linearizable --model register, 3, No operation succeeded",
    "erased-from-log.edn, '', 1, log (fail)",
    "account-balances.edn, '', 3, Give --model",
    "account-balances.edn, --checker linearizable, 3, Give --model",
    "account-balances.edn, --model register, 1, linearizable",
    "old-style-drain.edn, '', 0, Every acknowledged message was delivered"
  })
  void judgesTheSamples(String name, String options, int code, String words) {
    assertThat(check(HISTORIES.resolve(name), options).exits(code).out()).contains(words);
  }

  /** Each operation is its f, its argument, and how it ended with what. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          write/1/ok/1; read/nil/ok/2 | 1 | read of 2
          write/1/ok/1; read/nil/ok/[1] | 3 | nothing of that type is written
          write/[:a 1]/ok/[:a 1]; write/[:b 2]/ok/[:b 2]; read/:a/ok/[:a 1] | 3 | may be a key
          write/[1 2]/ok/[1 2]; read/nil/ok/[1 2] | 0 | is linearizable
          cas/[:a [nil 1]]/ok/[:a [nil 1]] | 3 | may be a key
          write/1/ok/1 :key 1; write/2/ok/2 :key 2; read/nil/ok/1 :key 1 | 3 | several keys
          acquire/nil/ok/nil; acquire/nil/ok/nil | 1 | acquire
          acquire/:a/ok/:a; acquire/:b/ok/:b | 3 | several locks
          enqueue/1/ok/1; enqueue/2/ok/2; dequeue/nil/ok/[1 2] | 3 | queue of single messages
          enqueue/1/ok/1; enqueue/2/fail/2; drain/nil/ok/[1 2] | 1 | had certainly failed
          enqueue/1/ok/1 :offset 0; drain/nil/ok/[1] | 0 | total-queue
          enqueue/1/ok/1 :offset 0; enqueue/2/ok/2 :offset 0; drain/nil/ok/[1 2] | 3 | log (unknown)
          enqueue/1/ok/1; drain/nil/ok/[1]; add/1/ok/1; read/nil/ok/[] | 1 | set-full (fail)
          enqueue/1/ok/1; drain/nil/ok/[1]; write/1/ok/1; read/nil/ok/2 | 3 | reads write, read
          write/1/fail/1 | 3 | No operation succeeded
          """)
  void usesAllTheEvidenceAndDoubtsItsGuesses(String script, int code, String words)
      throws IOException {
    assertThat(check(history(script), "").exits(code).out()).contains(words);
  }

  @Test
  void onlyKnossossOwnQuestionGetsItsPassForAHistoryOfFailures() throws IOException {
    Path failures = history("write/1/fail/1");

    check(failures, "--checker linearizable").exits(3);
    check(failures, "--model register").exits(3);
    assertThat(check(failures, "--checker linearizable --model register").exits(0).out())
        .contains("shows nothing");
  }

  @Test
  void refusesSetsThatAreToldApartByKey() throws IOException {
    Path keyed = history("add/[:a 1]/ok/[:a 1]; read/[:a nil]/ok/[:a [1]]");

    assertThat(check(keyed, "").exits(2).err()).contains("[key nil]");
  }

  private Path history(String script) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String operation : script.split("; ", -1)) {
      String[] parts = operation.split("/", -1);
      String line = "{:process 0 :type :%s :f :%s :value %s}\n";
      String key = parts[3].replaceFirst("^.*?( :key .*|$)", "$1");
      text.append(line.formatted("invoke", parts[0], parts[1] + key))
          .append(line.formatted(parts[2], parts[0], parts[3]));
    }
    return Files.writeString(folder.resolve("h.edn"), text);
  }

  private static Mqlab.Ended check(Path file, String options) {
    List<Object> words = new ArrayList<>(List.of("check", "--no-report", file));
    if (!options.isEmpty()) {
      words.addAll(List.of(options.split(" ")));
    }
    return InProcess.run(words.toArray());
  }
}
