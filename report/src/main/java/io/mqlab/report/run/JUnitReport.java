package io.mqlab.report.run;

import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.report.PlainText;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.result.study.ModelResult;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A run as {@code junit.xml}. Unknown is an error, because CI shows a skipped test as green. */
public final class JUnitReport {
  private JUnitReport() {}

  public static String render(RunResult result) {
    List<CheckView> cases = new ArrayList<>();
    cases.add(new CheckView("verdict", result.verdict(), result.reason(), List.of()));
    cases.addAll(CheckView.all(result));
    return render(new Suite(result.name(), result.startedAt(), result.phases().endMs(), cases));
  }

  /** A case for each finding and each clear rule. What was not checked must not show as green. */
  public static String render(DoctorResult result) {
    List<CheckView> cases = new ArrayList<>();
    cases.add(new CheckView("verdict", result.verdict(), result.reason(), List.of()));
    result.clear().forEach(rule -> cases.add(new CheckView(rule, Verdict.PASS, "", List.of())));
    Finding.Severity failOn = result.failOn();
    for (Finding it : result.findings()) {
      boolean fails = failOn != null && it.severity().compareTo(failOn) >= 0;
      cases.add(
          new CheckView(
              it.rule() + ": " + it.subject(),
              fails ? Verdict.FAIL : Verdict.PASS,
              it.severity() + ": " + it.evidence(),
              List.of()));
    }
    return render(new Suite(result.mode(), result.startedAt(), result.watchedMs(), cases));
  }

  public static String render(ModelResult result) {
    CheckView verdict = new CheckView("verdict", result.verdict(), result.reason(), List.of());
    return render(
        new Suite(result.mode(), result.startedAt(), result.search().tookMs(), List.of(verdict)));
  }

  private record Suite(String name, String startedAt, long millis, List<CheckView> cases) {}

  private static String render(Suite suite) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      writeSuite(xml, suite);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException("cannot write XML into memory", e);
    }
    return text + "\n";
  }

  private static void writeSuite(XMLStreamWriter xml, Suite result) throws XMLStreamException {
    List<CheckView> cases = result.cases();
    String suite = "mqlab." + PlainText.line(result.name());
    String seconds = String.format(Locale.ROOT, "%.3f", result.millis() / 1000.0);
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", suite);
    xml.writeAttribute("tests", Integer.toString(cases.size()));
    xml.writeAttribute("failures", count(cases, Verdict.FAIL));
    xml.writeAttribute("errors", count(cases, Verdict.UNKNOWN));
    xml.writeAttribute("skipped", "0");
    xml.writeAttribute("time", seconds);
    xml.writeAttribute("timestamp", PlainText.line(result.startedAt()));
    for (int i = 0; i < cases.size(); i++) {
      xml.writeCharacters("\n  ");
      xml.writeStartElement("testcase");
      xml.writeAttribute("classname", suite);
      xml.writeAttribute("name", PlainText.line(cases.get(i).name()));
      // CI adds up the cases' times, so only the first carries the run's.
      xml.writeAttribute("time", i == 0 ? seconds : "0");
      writeOutcome(xml, cases.get(i));
      xml.writeEndElement();
    }
    xml.writeCharacters("\n");
    xml.writeEndElement();
  }

  private static void writeOutcome(XMLStreamWriter xml, CheckView check) throws XMLStreamException {
    String message =
        PlainText.line(
            check.explanation().isBlank()
                ? check.name() + ": " + check.verdict()
                : check.explanation());
    xml.writeStartElement(
        switch (check.verdict()) {
          case PASS -> "system-out";
          case FAIL -> "failure";
          case UNKNOWN -> "error";
        });
    if (check.verdict() != Verdict.PASS) {
      xml.writeAttribute("type", check.verdict().toString());
      xml.writeAttribute("message", message);
    }
    xml.writeCharacters(message);
    for (CheckView.Figure figure : check.figures()) {
      xml.writeCharacters("\n" + PlainText.line(figure.name() + ": " + figure.value()));
    }
    xml.writeEndElement();
  }

  private static String count(List<CheckView> cases, Verdict verdict) {
    return Long.toString(cases.stream().filter(check -> check.verdict() == verdict).count());
  }
}
