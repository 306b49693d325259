@echo off
rem Double-click this on Windows to open the page. The first time, it installs what it needs.
cd /d "%~dp0"
set python=py -3
py -3 --version >nul 2>nul
if errorlevel 1 set python=python
%python% run.py app %*
if errorlevel 1 (
    echo If Python is missing, install version 3.11 or later from python.org, and double-click this file again.
    pause
)
