<?xml version="1.0"?>
<!-- See core-default.xml -->
<configuration/>
