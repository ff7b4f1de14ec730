package io.mqlab.report.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.store.run.RunFolder;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;

class JUnitReportTest {
  private static final String TOTALS =
      "concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', count(//testcase), ' ',"
          + " count(//failure), ' ', count(//error))";

  @Test
  void aPassHasACaseForTheVerdictAndOneForEachCheck() throws Exception {
    assertThat(query(TestRun.passing(), TOTALS)).isEqualTo("2 0 0 2 0 0");
  }

  @Test
  void aFailIsAFailureWithItsReason() throws Exception {
    TestRun run = TestRun.failing();

    assertThat(query(run, TOTALS)).isEqualTo("2 2 0 2 2 0");
    assertThat(query(run, "//testcase[@name='verdict']/failure/@message")).isEqualTo(run.reason);
    assertThat(query(run, "//testcase[@name='total-queue']/failure"))
        .isEqualTo("2,140 were lost.\nlost: 2,140");
  }

  @Test
  void anUnknownVerdictIsAnError() throws Exception {
    assertThat(query(TestRun.unknown(), TOTALS)).isEqualTo("2 0 2 2 0 2");
  }

  @Test
  void usersTextStaysTextAndTheFileStaysXml() throws Exception {
    TestRun run = TestRun.saying(TestRun.HOSTILE + "\0\033\uffff\ud800 é\ud83d\ude00");

    assertThat(query(run, "//testcase[1]/failure/@message"))
        .isEqualTo("reason " + TestRun.HOSTILE + " é\ud83d\ude00");
  }

  private static String query(TestRun run, String path) throws Exception {
    byte[] xml =
        new RunView(run.result(), new RunFolder(Path.of("")))
            .junit()
            .orElseThrow()
            .xml()
            .getBytes(UTF_8);
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(
            path,
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(xml)));
  }
}
