<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules cover what it cannot repair. -->
<module name="Checker">
    <module name="FileTabCharacter" />
    <module name="NewlineAtEndOfFile">
        <property name="lineSeparator" value="lf" />
    </module>
    <module name="RegexpHeader">
        <property name="header" value="^/\*$\n^ \* Licensed under the Apache License, Version 2\.0" />
    </module>
    <module name="SuppressWarningsFilter" />

    <module name="TreeWalker">
        <module name="SuppressWarningsHolder" />

        <module name="AvoidStarImport" />
        <module name="RedundantImport" />
        <module name="UnusedImports" />
        <module name="IllegalImport">
            <property name="illegalPkgs" value="sun, jdk.internal, org.testng, org.mockito, junit" />
            <property name="illegalClasses" value="jakarta.annotation.Nullable, javax.annotation.Nullable, org.jetbrains.annotations.Nullable, org.junit.jupiter.api.Assertions" />
        </module>

        <module name="LambdaParameterName">
            <property name="format" value="^(_|[a-z][a-zA-Z0-9]*)$" />
        </module>
        <module name="LocalVariableName" />
        <module name="MemberName" />
        <module name="MethodName" />
        <module name="PackageName" />
        <module name="ParameterName" />
        <module name="RecordComponentName" />
        <module name="StaticVariableName" />
        <module name="TypeName" />

        <module name="ArrayTypeStyle" />
        <module name="DefaultComesLast" />
        <module name="EmptyStatement" />
        <module name="EqualsHashCode" />
        <module name="HideUtilityClassConstructor" />
        <module name="InnerAssignment" />
        <module name="ModifierOrder" />
        <module name="MultipleVariableDeclarations" />
        <module name="MutableException" />
        <module name="NeedBraces" />
        <module name="NoFinalizer" />
        <module name="OneStatementPerLine" />
        <module name="OneTopLevelClass" />
        <module name="OuterTypeFilename" />
        <module name="SimplifyBooleanExpression" />
        <module name="SimplifyBooleanReturn" />
        <module name="StringLiteralEquality" />
        <module name="UpperEll" />
        <module name="EmptyCatchBlock">
            <property name="exceptionVariableName" value="^(_|ignored|expected)$" />
        </module>

        <module name="MatchXpath">
            <property name="query" value="//TYPE/IDENT[@text='var']" />
            <message key="matchxpath.match" value="Write the type instead of var" />
        </module>
        <module name="RegexpSinglelineJava">
            <property name="format" value="^import static .*\.(of|copyOf|valueOf|builder);$" />
            <property name="message" value="This name says nothing without its class: do not import it statically" />
            <property name="ignoreComments" value="true" />
        </module>
        <module name="RegexpSinglelineJava">
            <property name="format" value="^(?!import ).*\bObjects\.requireNonNull\(" />
            <property name="message" value="Import requireNonNull statically" />
            <property name="ignoreComments" value="true" />
        </module>
    </module>
</module>
