package io.actionoutbox.it.setups;

import static io.actionoutbox.it.harness.Database.POSTGRESQL;
import static io.actionoutbox.it.harness.Deployed.refusalOf;
import static io.actionoutbox.it.setups.NotesApp.NAME;
import static io.actionoutbox.it.setups.NotesApp.assertWorks;
import static io.actionoutbox.it.setups.NotesApp.unitOn;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.harness.EntityManagerProducer;
import io.actionoutbox.it.harness.Jars;
import io.actionoutbox.it.harness.TestApp;
import io.actionoutbox.it.harness.Unit;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No server looks for EJBs in an EAR's lib/, so the jar with the timer must be a module. */
class EarIT extends SetUpCase {
  private static final String TIMER_MODULE = "outbox-cdi.jar";

  @BeforeEach
  void createTheBusinessTable() {
    POSTGRESQL.execute(Entry.CREATE_TABLE);
  }

  @Test
  void withAllOfTheLibraryInLibTheDeploymentNamesTheFix() {
    assertThat(refusalOf(ear(wholeApplication()).addAsLibraries(Jars.library())))
        .contains("move that one jar from lib/")
        .contains("<module><ejb>" + TIMER_MODULE + "</ejb></module>");
  }

  @Test
  void withTheFixTheSinksCanBeInAWar() throws Exception {
    assertWorks(fixed(ear(wholeApplication(), TIMER_MODULE)), POSTGRESQL);
  }

  @Test
  void withTheFixTheSinksCanBeInAnEjbJar() throws Exception {
    JavaArchive business =
        ShrinkWrap.create(JavaArchive.class, "business.jar")
            .addClasses(Notes.class, Entry.class, EntityManagerProducer.class, SomeEjb.class)
            .addAsManifestResource(EmptyAsset.INSTANCE, "beans.xml")
            .addAsManifestResource(
                new StringAsset(Unit.persistenceXml(unitOn(POSTGRESQL))), "persistence.xml");
    WebArchive web =
        ShrinkWrap.create(WebArchive.class, NAME + ".war").addClass(NotesServlet.class);

    assertWorks(
        fixed(ear(web, TIMER_MODULE, business.getName())).addAsModule(business), POSTGRESQL);
  }

  private static WebArchive wholeApplication() {
    return NotesApp.build(NAME, unitOn(POSTGRESQL)).withoutLibrary().war();
  }

  private static EnterpriseArchive fixed(EnterpriseArchive ear) {
    return ear.addAsLibraries(Jars.named("outbox-api", "outbox-jpa"))
        .addAsModule(Jars.named("outbox-cdi")[0], TIMER_MODULE);
  }

  private static EnterpriseArchive ear(WebArchive web, String... ejbModules) {
    StringBuilder xml =
        new StringBuilder("<application xmlns='https://jakarta.ee/xml/ns/jakartaee' version='10'>");
    for (String module : ejbModules) {
      xml.append("<module><ejb>%s</ejb></module>".formatted(module));
    }
    xml.append(
        "<module><web><web-uri>%1$s.war</web-uri><context-root>%1$s</context-root></web></module>"
            .formatted(NAME));
    return ShrinkWrap.create(EnterpriseArchive.class, NAME + ".ear")
        .setApplicationXML(new StringAsset(xml + "</application>"))
        .add(EmptyAsset.INSTANCE, TestApp.KEEP_DATA)
        .addAsModule(web);
  }
}
